// The types that the scripts' comments name. Those of the API come from its OpenAPI document.

import type { components } from "#openapi";
import type { Draft } from "./spec/draft.js";
import type { Proposal } from "./spec/proposal.js";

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
  Omit<Schemas["SanitizeJob"], "kind" | "dataset" | "deliver">,
  { sensitive: Mark[]; views: View[] }
>;
export type ColumnSpec = Partial<Schemas["ColumnSpec"]>;
export type UpdateSpec = (changes: Partial<Spec>) => void;
/** The fields of a spec that add to a policy's, where others replace them. */
export type ListField = "sensitive" | "protect";
export type Choices = Narrowed<Required<Schemas["Draft"]>, { spec: Partial<Spec> }>;

/** A spec that is being changed: a file's draft, or a policy. */
export interface Editor {
  readonly spec: Spec;
  /** Gives the columns and the items to choose from. A policy may have none. */
  readonly dataset: ReadyDataset | null;
  readonly hiders: Hider[];
  /** As it is saved. */
  readonly policy: Policy | null;
  /** What the spec may tighten and not loosen. A policy itself has no such bound. */
  readonly bound?: Partial<Spec>;
  readonly proposal?: Proposal | null;
  update: UpdateSpec;
  /** Resolves to whether the entry is gone, which it may take a question to settle. */
  remove(field: ListField, entry: unknown): Promise<boolean>;
  isFromPolicy(field: ListField, entry: unknown): boolean;
}

// Answers. The document gives specs, results and links as free JSON, so they are narrowed here.

export type Summary = Schemas["Summary"];
export type Layout = Summary["layout"];
export type Reading = Partial<Schemas["ReadOptions"]>;
export type Dataset = Narrowed<Schemas["DatasetDetail"], { options: Reading }>;
export type ReadyDataset = Dataset & { summary: Summary; transactions: number; items: number };
export type Rule = Schemas["Rule"];
export type GridCell = Schemas["GridCell"];
export type Forecast = Schemas["Preview"] & Pick<Schemas["Job"], "based_on" | "recipient">;
export type Policy = Narrowed<Schemas["Policy"], { spec: Partial<Spec> }>;
export type PolicyVersion = Narrowed<Schemas["PolicyVersion"], { spec: Partial<Spec> }>;
export type Recipient = Schemas["Recipient"];
export type Feed = Schemas["Feed"];
export type Release = Schemas["Release"];
export type Report = Narrowed<Schemas["Report"], { spec: Spec }>;
export type Comparison = Narrowed<Schemas["Comparison"], { spec: Pick<Schemas["CompareJob"], "options"> }>;
export type Hider = Narrowed<Schemas["HiderInfo"], { options: JsonSchema }>;
export type Job = Narrowed<
  Schemas["Job"],
  {
    spec: Partial<Spec> & { hiders?: string[] };
    result: {
      rules?: number;
      passed?: boolean;
      output_sha256?: string;
      secrecy?: Secrecy;
      still_linked?: number;
      reservations?: string[];
    } | null;
    links: {
      rules: `/v1/jobs/${string}/rules`;
      report: `/v1/jobs/${string}/report`;
      output: string;
      note?: `/v1/jobs/${string}/note`;
      replaces?: string;
    };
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
  "/v1/links": Schemas["Link"];
  "/v1/keys": Schemas["Key"];
  "/v1/feeds": Feed;
};

/** What a GET of the path answers. */
// prettier-ignore
export type Got<Path> =
  Path extends keyof Lists ? Page<Lists[Path]>
  : Path extends "/openapi.json" ? OpenApi
  : Path extends "/v1/locations" ? Page<Schemas["Location"]>
  : Path extends "/v1/me" ? Schemas["Me"]
  : Path extends `/v1/datasets/${string}/items` ? Page<Schemas["ItemCount"]>
  : Path extends `/v1/datasets/${string}/products` ? Page<Schemas["Product"]>
  : Path extends `/v1/datasets/${string}/draft` ? Choices
  : Path extends `/v1/datasets/${string}` ? Dataset
  : Path extends `/v1/jobs/${string}/gate` ? Schemas["GateVerdict"]
  : Path extends `/v1/jobs/${string}/delivery` ? Schemas["Delivery"]
  : Path extends `/v1/jobs/${string}/rules` ? Page<Rule>
  : Path extends `/v1/jobs/${string}/links` ? Page<Schemas["Link"]>
  : Path extends `/v1/jobs/${string}/note` ? Schemas["DataNote"]
  : Path extends `/v1/jobs/${string}/report` ? unknown
  : Path extends `/v1/jobs/${string}` ? Job
  : Path extends `/v1/catalogues/${string}/products` ? Page<Schemas["Product"]>
  : Path extends `/v1/catalogues/${string}` ? Schemas["Catalogue"]
  : Path extends `/v1/recipients/${string}/releases` ? Page<Release>
  : Path extends `/v1/recipients/${string}` ? Recipient
  : Path extends `/v1/feeds/${string}/arrivals` ? Page<Schemas["Arrival"]>
  : Path extends `/v1/feeds/${string}` ? Feed
  : Path extends `/v1/policies/${string}/versions` ? Page<PolicyVersion>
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
  /** For `If-Match`. */
  tag?: string;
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
  reload: () => Promise<void>;
  /** What the address names, and the part of its screen to open. */
  id?: string;
  part?: string;
}

export interface StepContext extends Context {
  dataset: ReadyDataset;
  draft: Draft;
}

/** A file's reading that is in force, and a later one that is still being read or has failed. */
export interface Readings {
  current: Dataset;
  attempt: Dataset | null;
}

export interface Setting {
  /** For the address that opens it. */
  id: string;
  name: string;
  hint: string;
  controls: Child;
  /** The setting in words. */
  value: (spec: Spec) => string;
}
