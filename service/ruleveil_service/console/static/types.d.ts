// The types that the scripts' comments name. Those of the API come from its OpenAPI document.

import type { components } from "#openapi";
import type { Draft } from "./parts/draft.js";

export type Schemas = components["schemas"];
type Narrowed<Base, Fields> = Omit<Base, keyof Fields> & Fields;

// Specs

export type Sides = Schemas["Sides"];
export type Globs = Schemas["Globs"];
export type View = Partial<Schemas["ViewSpec"]>;
/** A mark has the fields of one kind alone. */
export type Mark = Partial<
  Schemas["RuleByItems"] & Schemas["Itemset"] & Schemas["Pattern"] & Schemas["Products"]
>;
export type Secrecy = Schemas["Report"]["secrecy"];
/** A glob or a name, or globs by column. */
export type Selector = Schemas["Products"]["products"];
export type Thresholds = Pick<Schemas["SanitizeJob"], "min_support" | "min_count" | "min_confidence">;
export type Spec = Narrowed<
  Omit<Schemas["SanitizeJob"], "kind" | "dataset" | "miner" | "max_itemsets" | "max_rules">,
  { sensitive: Mark[]; views: View[]; policy?: string | null; recipient?: string | null }
>;
export type UpdateSpec = (changes: Partial<Spec>) => void;

// Answers. The document gives specs, results and links as free JSON, so they are narrowed here.

export type Summary = Schemas["Summary"];
export type Layout = Summary["layout"];
/** The reading options as a form holds them: those that name columns are always there. */
export type Reading = Partial<Schemas["ReadOptions"]> &
  Pick<Schemas["ReadOptions"], "transaction" | "other_columns">;
export type Dataset = Schemas["DatasetDetail"];
export type ReadyDataset = Dataset & { summary: Summary; transactions: number; items: number };
export type Rule = Schemas["Rule"];
export type GridCell = Schemas["GridCell"];
export type Forecast = Omit<Schemas["Preview"], "grid">;
export type Policy = Narrowed<Schemas["Policy"], { spec: Spec }>;
export type Recipient = Schemas["Recipient"];
export type Report = Narrowed<Schemas["Report"], { spec: Spec }>;
export type Comparison = Narrowed<Schemas["Comparison"], { spec: Pick<Schemas["CompareJob"], "options"> }>;
export type Hider = Narrowed<Schemas["HiderInfo"], { options: JsonSchema }>;
export type Job = Narrowed<
  Schemas["Job"],
  {
    spec: Spec & { hiders?: string[] };
    result: {
      rules?: number;
      passed?: boolean;
      output_sha256?: string;
      secrecy?: Secrecy;
      still_linked?: number;
    } | null;
    links: { rules: `/v1/jobs/${string}/rules`; report: `/v1/jobs/${string}/report`; output: string };
  }
>;

export type Page<Entry> = Narrowed<Schemas["Page_Rule_"], { data: Entry[] }>;
export type Lists = {
  "/v1/datasets": Dataset;
  "/v1/jobs": Job;
  "/v1/policies": Policy;
  "/v1/hiders": Hider;
  "/v1/recipients": Recipient;
  "/v1/catalogues": Schemas["Catalogue"];
};

/** What a GET of the path answers. */
// prettier-ignore
export type Got<Path> =
  Path extends keyof Lists ? Page<Lists[Path]>
  : Path extends "/openapi.json" ? OpenApi
  : Path extends "/v1/me" ? Schemas["Me"]
  : Path extends `/v1/datasets/${string}/items` ? Page<Schemas["ItemCount"]>
  : Path extends `/v1/datasets/${string}` ? Dataset
  : Path extends `/v1/jobs/${string}/rules` ? Page<Rule>
  : Path extends `/v1/jobs/${string}/links` ? Page<Schemas["Link"]>
  : Path extends `/v1/jobs/${string}/report` ? unknown
  : Path extends `/v1/jobs/${string}` ? Job
  : Path extends `/v1/catalogues/${string}/products` ? Page<Schemas["Product"]>
  : Path extends `/v1/recipients/${string}` ? Recipient
  : Path extends `/v1/policies/${string}` ? Policy
  : unknown;

/** What a POST to the path answers. */
// prettier-ignore
export type Posted<Path> =
  Path extends keyof Lists ? Lists[Path]
  : Path extends "/v1/sign-in" ? Schemas["NewKey"]
  : Path extends `/v1/datasets/${string}/readings` ? Dataset
  : Path extends `/v1/jobs/${string}/links` ? Schemas["NewLink"]
  : Path extends `/v1/jobs/${string}/approve` ? Job
  : unknown;

export type Query = Record<string, unknown>;

export interface RequestOptions {
  query?: Query;
  body?: object;
  accept?: string;
  key?: string | null;
  signal?: AbortSignal;
  onUpload?: (share: number) => void;
}

export interface JsonSchema {
  type?: string;
  title?: string;
  description?: string;
  default?: any;
  minimum?: number;
  maximum?: number;
  maxLength?: number;
  enum?: string[];
  items?: JsonSchema;
  anyOf?: JsonSchema[];
  properties?: Record<string, JsonSchema>;
}

export interface OpenApi {
  paths: Record<string, Record<string, { parameters: { name: string; schema: JsonSchema }[] }>>;
  components: { schemas: Record<string, { properties: Record<string, JsonSchema> }> };
}

// Elements

export type Child = Node | string | number | false | null | undefined | readonly Child[];

export type ElementOf<Selector extends string> = Selector extends `${infer Tag}.${string}`
  ? ElementOf<Tag>
  : Selector extends keyof HTMLElementTagNameMap
    ? HTMLElementTagNameMap[Selector]
    : HTMLElement;

export interface Attributes<Target = HTMLElement> {
  onchange?: (event: Event & { target: Target }) => unknown;
  onmousedown?: (event: MouseEvent) => unknown;
  [name: string]: string | number | boolean | null | undefined | ((event: never) => unknown);
}

export type Tone = "good" | "warn" | "bad";

// Screens

export interface Context {
  view: HTMLElement;
  /** Aborts when the user leaves the screen. */
  signal: AbortSignal;
  /** Shows the screen afresh. */
  reload: () => unknown;
  /** The dataset or job that the address names. */
  id?: string;
}

export interface StepContext extends Context {
  dataset: ReadyDataset;
  draft: Draft;
}

/** The first step also takes a dataset that could not be read. */
export type ReadingContext = Narrowed<StepContext, { dataset: Dataset }>;

export interface Setting {
  name: string;
  hint: string;
  controls: Child;
  /** The setting in words. */
  value: (spec: Spec) => string | undefined;
}
