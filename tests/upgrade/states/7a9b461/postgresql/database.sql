SELECT pg_catalog.set_config('search_path', '', false);
CREATE TABLE public.alembic_version (
    version_num character varying(32) NOT NULL
);
CREATE TABLE public.api_keys (
    id text NOT NULL,
    owner_id text NOT NULL,
    created_at double precision NOT NULL,
    name text NOT NULL,
    sha256 text NOT NULL,
    scopes json NOT NULL,
    revoked_at double precision,
    from_sign_in boolean DEFAULT false NOT NULL
);
CREATE TABLE public.bundles (
    id bigint NOT NULL,
    keep_until double precision NOT NULL
);
CREATE TABLE public.datasets (
    id text NOT NULL,
    owner_id text NOT NULL,
    created_at double precision NOT NULL,
    parent_id text,
    root_id text,
    name text NOT NULL,
    bundle bigint NOT NULL,
    upload json NOT NULL,
    size bigint NOT NULL,
    kind text DEFAULT 'dataset'::text NOT NULL,
    first_reading_id text
);
CREATE TABLE public.deliveries (
    id text NOT NULL,
    webhook_id text NOT NULL,
    message json NOT NULL,
    attempts integer NOT NULL,
    due_at double precision NOT NULL
);
CREATE TABLE public.drafts (
    id text NOT NULL,
    owner_id text NOT NULL,
    created_at double precision NOT NULL,
    content json NOT NULL
);
CREATE TABLE public.edits (
    bundle bigint NOT NULL,
    "position" integer NOT NULL,
    transaction integer NOT NULL,
    key text,
    action text NOT NULL,
    item text NOT NULL,
    to_transaction integer,
    to_key text
);
CREATE TABLE public.events (
    id text NOT NULL,
    owner_id text NOT NULL,
    created_at double precision NOT NULL,
    action text NOT NULL,
    target text NOT NULL,
    actor text NOT NULL,
    detail text
);
CREATE TABLE public.files (
    bundle bigint NOT NULL,
    name text NOT NULL,
    blob text NOT NULL,
    size bigint NOT NULL,
    sha256 text NOT NULL
);
CREATE TABLE public.folders (
    id text NOT NULL,
    owner_id text NOT NULL,
    created_at double precision NOT NULL,
    name text NOT NULL,
    bundle bigint NOT NULL,
    sha256 text,
    opened_by text NOT NULL,
    updated_at double precision NOT NULL,
    files integer NOT NULL,
    size bigint NOT NULL
);
CREATE TABLE public.items (
    bundle bigint NOT NULL,
    "position" integer NOT NULL,
    item text NOT NULL,
    folded text NOT NULL,
    count integer NOT NULL
);
CREATE TABLE public.jobs (
    id text NOT NULL,
    owner_id text NOT NULL,
    created_at double precision NOT NULL,
    dataset_id text NOT NULL,
    after_id text,
    policy_id text,
    based_on text,
    kind text NOT NULL,
    status text NOT NULL,
    stage text,
    progress double precision NOT NULL,
    attempts integer NOT NULL,
    bundle bigint,
    due_at double precision NOT NULL,
    started_at double precision,
    finished_at double precision,
    spec json NOT NULL,
    result json,
    error json,
    output json,
    products json NOT NULL,
    report json,
    size bigint NOT NULL,
    recipient_id text,
    policy_version integer,
    catalogue_id text,
    submitted_by text,
    approved_by text,
    approved_at double precision,
    released_at double precision,
    basis json,
    names_recipient boolean DEFAULT false NOT NULL,
    parts integer DEFAULT 1 NOT NULL,
    parts_bundle bigint,
    outages integer DEFAULT 0 NOT NULL,
    waits_until double precision DEFAULT '0'::double precision NOT NULL,
    is_long boolean DEFAULT false NOT NULL,
    CONSTRAINT bundle CHECK (((bundle IS NOT NULL) = (status = ANY (ARRAY['running'::text, 'succeeded'::text])))),
    CONSTRAINT status CHECK ((status = ANY (ARRAY['queued'::text, 'running'::text, 'succeeded'::text, 'failed'::text, 'cancelled'::text])))
);
CREATE TABLE public.links (
    id text NOT NULL,
    owner_id text NOT NULL,
    created_at double precision NOT NULL,
    job_id text NOT NULL,
    sha256 text NOT NULL,
    expires_at double precision NOT NULL,
    downloads integer NOT NULL
);
CREATE TABLE public.owners (
    id text NOT NULL,
    name text NOT NULL,
    created_at double precision NOT NULL,
    served_at double precision NOT NULL
);
CREATE TABLE public.policies (
    id text NOT NULL,
    owner_id text NOT NULL,
    created_at double precision NOT NULL,
    name text NOT NULL,
    spec json NOT NULL,
    updated_at double precision NOT NULL,
    version integer DEFAULT 1 NOT NULL
);
CREATE TABLE public.policy_versions (
    policy_id text NOT NULL,
    version integer NOT NULL,
    spec json NOT NULL,
    created_at double precision NOT NULL,
    created_by text
);
CREATE TABLE public.products (
    bundle bigint NOT NULL,
    "position" integer NOT NULL,
    item text NOT NULL,
    name text NOT NULL,
    folded text NOT NULL
);
CREATE TABLE public.receipts (
    id text NOT NULL,
    owner_id text NOT NULL,
    created_at double precision NOT NULL,
    fingerprint text NOT NULL,
    made_id text NOT NULL,
    nonce text NOT NULL
);
CREATE TABLE public.recipients (
    id text NOT NULL,
    owner_id text NOT NULL,
    created_at double precision NOT NULL,
    name text NOT NULL,
    policy_id text,
    requires_approval boolean NOT NULL
);
CREATE TABLE public.releases (
    id text NOT NULL,
    owner_id text NOT NULL,
    created_at double precision NOT NULL,
    recipient_id text NOT NULL,
    dataset_id text NOT NULL,
    lineage text NOT NULL,
    policy_id text,
    sha256 text,
    released_by text,
    approved_by text,
    policy_version integer,
    builds_on json NOT NULL,
    fetched_at double precision,
    bundle bigint,
    size bigint NOT NULL
);
CREATE TABLE public.rules (
    bundle bigint NOT NULL,
    "position" integer NOT NULL,
    id text NOT NULL,
    antecedent text NOT NULL,
    consequent text NOT NULL,
    count integer NOT NULL,
    support double precision NOT NULL,
    confidence double precision NOT NULL,
    lift double precision NOT NULL,
    leverage double precision NOT NULL,
    conviction double precision NOT NULL,
    link double precision
);
CREATE TABLE public.sign_ins (
    id text NOT NULL,
    owner_id text NOT NULL,
    created_at double precision NOT NULL,
    sha256 text NOT NULL
);
CREATE TABLE public.tasks (
    batch bigint NOT NULL,
    number integer NOT NULL,
    bundle bigint NOT NULL,
    attempt bigint NOT NULL,
    step text NOT NULL,
    task text NOT NULL,
    manifest text NOT NULL,
    status text NOT NULL,
    attempts integer NOT NULL,
    holder bigint,
    due_at double precision,
    outcome json
);
CREATE TABLE public.webhooks (
    id text NOT NULL,
    owner_id text NOT NULL,
    created_at double precision NOT NULL,
    url text NOT NULL,
    secret text NOT NULL,
    last_outcome text,
    disabled_at double precision
);
INSERT INTO public.alembic_version VALUES ('0008');
INSERT INTO public.api_keys VALUES ('key_f840afda923f2285f35fe042', 'own_7eead3d246e7c03d1253bad3', 1798899118.854509, 'first key', '3eb61e64ac1d58862b139b55dd0f3a8e7ff3065dc5546bcab83d5b679ce0da59', '["read", "write", "download", "delete", "admin", "approve"]', NULL, false);
INSERT INTO public.api_keys VALUES ('key_838933a1614791d1b529bd58', 'own_7eead3d246e7c03d1253bad3', 1798899159.379102, 'reading', 'eb130f2e64bb2f87113764db0281fcf826515fc869d227d0f74d531dacf38e71', '["read"]', NULL, false);
INSERT INTO public.api_keys VALUES ('key_75bc7cd14eeb639becc9c8d1', 'own_7eead3d246e7c03d1253bad3', 1798899159.455205, 'revoked', '1c662e593401ab0acde071875b069c738439ca3c2518dc67bac33bd28ddbd601', '["read"]', 1798899159.533194, false);
INSERT INTO public.bundles VALUES (2021812616724316809, 0);
INSERT INTO public.bundles VALUES (5960900043070267809, 0);
INSERT INTO public.bundles VALUES (5540740048266977847, 0);
INSERT INTO public.bundles VALUES (2671860880318529214, 0);
INSERT INTO public.bundles VALUES (4124485582665080359, 0);
INSERT INTO public.bundles VALUES (3922642691742192214, 0);
INSERT INTO public.bundles VALUES (2695949231828988397, 0);
INSERT INTO public.bundles VALUES (6209611245460679372, 0);
INSERT INTO public.bundles VALUES (7806415049188562096, 0);
INSERT INTO public.bundles VALUES (6984580959662624447, 0);
INSERT INTO public.bundles VALUES (7036588433262982262, 0);
INSERT INTO public.bundles VALUES (310494522633699843, 0);
INSERT INTO public.bundles VALUES (7280591408544146510, 0);
INSERT INTO public.bundles VALUES (9097971296248297313, 0);
INSERT INTO public.bundles VALUES (6420532720587375795, 0);
INSERT INTO public.datasets VALUES ('cat_428ba11af661ee7b7f315bf0', 'own_7eead3d246e7c03d1253bad3', 1798899119.492617, NULL, NULL, 'products.csv', 2021812616724316809, '{"key": "2021812616724316809/upload", "size": 846, "sha256": "b89e82911e467a7a4101da9c002845b8ceb8ba8b2b5d2ef282df142d5a4c2634", "media_type": "application/octet-stream", "extension": "", "files": null}', 846, 'catalogue', NULL);
INSERT INTO public.datasets VALUES ('ds_d50cd0e20da0a64dd2c793d9', 'own_7eead3d246e7c03d1253bad3', 1798899135.307433, NULL, NULL, 'whole-2.csv', 2671860880318529214, '{"key": "2671860880318529214/upload", "size": 20163, "sha256": "10e35a74a68854ffaa51eec1a0fe36949ae1272ca30a8e41b44c9de02e76a6ab", "media_type": "application/octet-stream", "extension": "", "files": null}', 20163, 'dataset', NULL);
INSERT INTO public.datasets VALUES ('ds_c0d183647fcfb8afe079518b', 'own_7eead3d246e7c03d1253bad3', 1798899142.664629, NULL, NULL, 'parts-2.csv', 7806415049188562096, '{"key": "7806415049188562096/upload", "size": 38282, "sha256": "a49149ea0098e3069f63099898019fc8a562e20a17dcd7b44e2ff1c8e4b0d232", "media_type": "application/octet-stream", "extension": "", "files": null}', 38282, 'dataset', NULL);
INSERT INTO public.edits VALUES (3922642691742192214, 0, 23, 'o020022', 'move', 'roast', 57, 'o020056');
INSERT INTO public.edits VALUES (3922642691742192214, 1, 25, 'o020024', 'move', 'crib', 121, 'o020120');
INSERT INTO public.edits VALUES (3922642691742192214, 2, 77, 'o020076', 'move', 'crib', 99, 'o020098');
INSERT INTO public.edits VALUES (3922642691742192214, 3, 125, 'o020124', 'move', 'crib', 67, 'o020066');
INSERT INTO public.edits VALUES (3922642691742192214, 4, 130, 'o020129', 'move', 'crib', 136, 'o020135');
INSERT INTO public.edits VALUES (3922642691742192214, 5, 134, 'o020133', 'move', 'crib', 73, 'o020072');
INSERT INTO public.edits VALUES (7036588433262982262, 0, 7, 'o060006', 'move', 'roast', 23, 'o060022');
INSERT INTO public.edits VALUES (7036588433262982262, 1, 11, 'o060010', 'move', 'roast', 95, 'o060094');
INSERT INTO public.edits VALUES (7036588433262982262, 2, 36, 'o060035', 'move', 'roast', 69, 'o060068');
INSERT INTO public.edits VALUES (7036588433262982262, 3, 37, 'o060036', 'move', 'roast', 117, 'o060116');
INSERT INTO public.edits VALUES (7036588433262982262, 4, 38, 'o060037', 'move', 'roast', 83, 'o060082');
INSERT INTO public.edits VALUES (7036588433262982262, 5, 59, 'o060058', 'move', 'roast', 66, 'o060065');
INSERT INTO public.edits VALUES (7036588433262982262, 6, 63, 'o060062', 'move', 'roast', 101, 'o060100');
INSERT INTO public.edits VALUES (7036588433262982262, 7, 75, 'o060074', 'move', 'roast', 150, 'o060149');
INSERT INTO public.edits VALUES (7036588433262982262, 8, 79, 'o060078', 'move', 'roast', 28, 'o060027');
INSERT INTO public.edits VALUES (7036588433262982262, 9, 96, 'o060095', 'move', 'roast', 56, 'o060055');
INSERT INTO public.edits VALUES (7036588433262982262, 10, 114, 'o060113', 'move', 'roast', 128, 'o060127');
INSERT INTO public.edits VALUES (7036588433262982262, 11, 125, 'o060124', 'move', 'roast', 244, 'o060243');
INSERT INTO public.edits VALUES (7036588433262982262, 12, 133, 'o060132', 'move', 'roast', 29, 'o060028');
INSERT INTO public.edits VALUES (7036588433262982262, 13, 163, 'o060162', 'move', 'roast', 148, 'o060147');
INSERT INTO public.edits VALUES (7036588433262982262, 14, 177, 'o060176', 'move', 'roast', 55, 'o060054');
INSERT INTO public.edits VALUES (7036588433262982262, 15, 183, 'o060182', 'move', 'roast', 216, 'o060215');
INSERT INTO public.edits VALUES (7036588433262982262, 16, 191, 'o060190', 'move', 'roast', 100, 'o060099');
INSERT INTO public.edits VALUES (7036588433262982262, 17, 201, 'o060200', 'move', 'roast', 257, 'o060256');
INSERT INTO public.edits VALUES (7036588433262982262, 18, 205, 'o060204', 'move', 'roast', 218, 'o060217');
INSERT INTO public.edits VALUES (7036588433262982262, 19, 209, 'o060208', 'move', 'roast', 9, 'o060008');
INSERT INTO public.edits VALUES (7036588433262982262, 20, 210, 'o060209', 'move', 'roast', 82, 'o060081');
INSERT INTO public.edits VALUES (7036588433262982262, 21, 226, 'o060225', 'move', 'roast', 49, 'o060048');
INSERT INTO public.edits VALUES (7036588433262982262, 22, 227, 'o060226', 'move', 'roast', 181, 'o060180');
INSERT INTO public.edits VALUES (7036588433262982262, 23, 237, 'o060236', 'move', 'roast', 108, 'o060107');
INSERT INTO public.edits VALUES (7036588433262982262, 24, 249, 'o060248', 'move', 'roast', 19, 'o060018');
INSERT INTO public.edits VALUES (7036588433262982262, 25, 269, 'o060268', 'move', 'roast', 251, 'o060250');
INSERT INTO public.edits VALUES (7036588433262982262, 26, 273, 'o060272', 'move', 'roast', 113, 'o060112');
INSERT INTO public.events VALUES ('evt_18f6f937b43ad5e20a0158c5', 'own_7eead3d246e7c03d1253bad3', 1798899118.826216, 'key.created', 'key_f840afda923f2285f35fe042', 'operator', NULL);
INSERT INTO public.events VALUES ('evt_18f6f937dc61bdf15d9169d9', 'own_7eead3d246e7c03d1253bad3', 1798899119.4985, 'catalogue.created', 'cat_428ba11af661ee7b7f315bf0', 'key_f840afda923f2285f35fe042', NULL);
INSERT INTO public.events VALUES ('evt_18f6f93a6451c4fd0eda5e7e', 'own_7eead3d246e7c03d1253bad3', 1798899130.368116, 'policy.created', 'pol_85bd817b04e8d67fc82499ef', 'key_f840afda923f2285f35fe042', '1');
INSERT INTO public.events VALUES ('evt_18f6f93a66aaf84574e7cc58', 'own_7eead3d246e7c03d1253bad3', 1798899130.407429, 'recipient.created', 'rcp_db3da74433a76423d8ed20fd', 'key_f840afda923f2285f35fe042', NULL);
INSERT INTO public.events VALUES ('evt_18f6f93a6d1245082bf4614e', 'own_7eead3d246e7c03d1253bad3', 1798899130.518388, 'dataset.created', 'ds_bd8eb9cc9b439404fac87898', 'key_f840afda923f2285f35fe042', NULL);
INSERT INTO public.events VALUES ('evt_18f6f93b36be9b9942d73372', 'own_7eead3d246e7c03d1253bad3', 1798899133.899376, 'job.created', 'job_19e2b192d19ddda576680e36', 'key_f840afda923f2285f35fe042', NULL);
INSERT INTO public.events VALUES ('evt_18f6f93b71535deaa5b13cde', 'own_7eead3d246e7c03d1253bad3', 1798899134.881311, 'job.verified', 'job_19e2b192d19ddda576680e36', 'worker', NULL);
INSERT INTO public.events VALUES ('evt_18f6f93b7a51e8293c511e67', 'own_7eead3d246e7c03d1253bad3', 1798899135.033495, 'release.created', 'job_19e2b192d19ddda576680e36', 'key_f840afda923f2285f35fe042', 'rcp_db3da74433a76423d8ed20fd');
INSERT INTO public.events VALUES ('evt_18f6f93b7a5329be3493e7c9', 'own_7eead3d246e7c03d1253bad3', 1798899135.033495, 'output.downloaded', 'job_19e2b192d19ddda576680e36', 'key_f840afda923f2285f35fe042', NULL);
INSERT INTO public.events VALUES ('evt_18f6f93b7e8a6f83cb1ba61f', 'own_7eead3d246e7c03d1253bad3', 1798899135.102968, 'dataset.deleted', 'ds_bd8eb9cc9b439404fac87898', 'key_f840afda923f2285f35fe042', NULL);
INSERT INTO public.events VALUES ('evt_18f6f93b8acacc8469dbd36f', 'own_7eead3d246e7c03d1253bad3', 1798899135.30838, 'dataset.created', 'ds_d50cd0e20da0a64dd2c793d9', 'key_f840afda923f2285f35fe042', NULL);
INSERT INTO public.events VALUES ('evt_18f6f93bb4128460f90706c7', 'own_7eead3d246e7c03d1253bad3', 1798899136.001079, 'job.created', 'job_a17dee3bc6a2539d9d6a85d7', 'key_f840afda923f2285f35fe042', NULL);
INSERT INTO public.events VALUES ('evt_18f6f93bd6692341ecb84c90', 'own_7eead3d246e7c03d1253bad3', 1798899136.577218, 'job.verified', 'job_a17dee3bc6a2539d9d6a85d7', 'worker', NULL);
INSERT INTO public.events VALUES ('evt_18f6f93bdc42dccb613e5bb4', 'own_7eead3d246e7c03d1253bad3', 1798899136.678466, 'release.created', 'job_a17dee3bc6a2539d9d6a85d7', 'key_f840afda923f2285f35fe042', 'rcp_db3da74433a76423d8ed20fd');
INSERT INTO public.events VALUES ('evt_18f6f93bdc442d3ff3724871', 'own_7eead3d246e7c03d1253bad3', 1798899136.678466, 'output.downloaded', 'job_a17dee3bc6a2539d9d6a85d7', 'key_f840afda923f2285f35fe042', NULL);
INSERT INTO public.events VALUES ('evt_18f6f93bdf835c213946f545', 'own_7eead3d246e7c03d1253bad3', 1798899136.729792, 'policy.created', 'pol_81f6c65d5b0c239f2d51e242', 'key_f840afda923f2285f35fe042', '1');
INSERT INTO public.events VALUES ('evt_18f6f93be1be1ee309bbdc67', 'own_7eead3d246e7c03d1253bad3', 1798899136.767361, 'recipient.created', 'rcp_bf661caefb021ac94c984acb', 'key_f840afda923f2285f35fe042', NULL);
INSERT INTO public.events VALUES ('evt_18f6f93be6e87a0ba2970361', 'own_7eead3d246e7c03d1253bad3', 1798899136.853871, 'dataset.created', 'ds_164f18d7ad696b562f14b05d', 'key_f840afda923f2285f35fe042', NULL);
INSERT INTO public.events VALUES ('evt_18f6f93c437e6feba23e3bed', 'own_7eead3d246e7c03d1253bad3', 1798899138.407342, 'job.created', 'job_ceeacf6fbcc79fdba45e1358', 'key_f840afda923f2285f35fe042', NULL);
INSERT INTO public.events VALUES ('evt_18f6f93d22088253bba73796', 'own_7eead3d246e7c03d1253bad3', 1798899142.141044, 'job.verified', 'job_ceeacf6fbcc79fdba45e1358', 'worker', NULL);
INSERT INTO public.events VALUES ('evt_18f6f93d312e57e39909f872', 'own_7eead3d246e7c03d1253bad3', 1798899142.395211, 'release.created', 'job_ceeacf6fbcc79fdba45e1358', 'key_f840afda923f2285f35fe042', 'rcp_bf661caefb021ac94c984acb');
INSERT INTO public.events VALUES ('evt_18f6f93d312f964bafcbdf7c', 'own_7eead3d246e7c03d1253bad3', 1798899142.395211, 'output.downloaded', 'job_ceeacf6fbcc79fdba45e1358', 'key_f840afda923f2285f35fe042', NULL);
INSERT INTO public.events VALUES ('evt_18f6f93d344728aa111e9c00', 'own_7eead3d246e7c03d1253bad3', 1798899142.447038, 'dataset.deleted', 'ds_164f18d7ad696b562f14b05d', 'key_f840afda923f2285f35fe042', NULL);
INSERT INTO public.events VALUES ('evt_18f6f93d41a731fcd1eb3eba', 'own_7eead3d246e7c03d1253bad3', 1798899142.671326, 'dataset.created', 'ds_c0d183647fcfb8afe079518b', 'key_f840afda923f2285f35fe042', NULL);
INSERT INTO public.events VALUES ('evt_18f6f93e2b29d1328325f891', 'own_7eead3d246e7c03d1253bad3', 1798899146.589054, 'job.created', 'job_32b4547feb6e9d52ff143e3f', 'key_f840afda923f2285f35fe042', NULL);
INSERT INTO public.events VALUES ('evt_18f6f940f188a65a68a78a29', 'own_7eead3d246e7c03d1253bad3', 1798899158.514482, 'job.verified', 'job_32b4547feb6e9d52ff143e3f', 'worker', NULL);
INSERT INTO public.events VALUES ('evt_18f6f9411709cd439a440c8b', 'own_7eead3d246e7c03d1253bad3', 1798899159.136448, 'release.created', 'job_32b4547feb6e9d52ff143e3f', 'key_f840afda923f2285f35fe042', 'rcp_bf661caefb021ac94c984acb');
INSERT INTO public.events VALUES ('evt_18f6f941170b280131948bf5', 'own_7eead3d246e7c03d1253bad3', 1798899159.136448, 'output.downloaded', 'job_32b4547feb6e9d52ff143e3f', 'key_f840afda923f2285f35fe042', NULL);
INSERT INTO public.events VALUES ('evt_18f6f941201c99318b659967', 'own_7eead3d246e7c03d1253bad3', 1798899159.288731, 'link.created', 'link_02d49ac1596d5baddf2750dd', 'key_f840afda923f2285f35fe042', NULL);
INSERT INTO public.events VALUES ('evt_18f6f941256f48cdbee5e47e', 'own_7eead3d246e7c03d1253bad3', 1798899159.377921, 'key.created', 'key_838933a1614791d1b529bd58', 'key_f840afda923f2285f35fe042', NULL);
INSERT INTO public.events VALUES ('evt_18f6f94129633aa0b85b7f76', 'own_7eead3d246e7c03d1253bad3', 1798899159.44416, 'key.created', 'key_75bc7cd14eeb639becc9c8d1', 'key_f840afda923f2285f35fe042', NULL);
INSERT INTO public.events VALUES ('evt_18f6f9412f08dc2d74053913', 'own_7eead3d246e7c03d1253bad3', 1798899159.539015, 'key.revoked', 'key_75bc7cd14eeb639becc9c8d1', 'key_f840afda923f2285f35fe042', NULL);
INSERT INTO public.events VALUES ('evt_18f6f94136edfa0401f85284', 'own_7eead3d246e7c03d1253bad3', 1798899159.671323, 'job.created', 'job_9ace881e7c158d4e61741f84', 'key_f840afda923f2285f35fe042', NULL);
INSERT INTO public.events VALUES ('evt_18f6f941e3d95b0efa44e9ce', 'own_7eead3d246e7c03d1253bad3', 1798899162.572409, 'job.created', 'job_5cfbc6067622f4f971332af2', 'key_f840afda923f2285f35fe042', NULL);
INSERT INTO public.events VALUES ('evt_18f6f942260c10fe4ff44d5f', 'own_7eead3d246e7c03d1253bad3', 1798899163.687418, 'job.created', 'job_d9dae672e7c16b6a7d91c39b', 'key_f840afda923f2285f35fe042', NULL);
INSERT INTO public.events VALUES ('evt_18f6f9430ceebf62c51c0f61', 'own_7eead3d246e7c03d1253bad3', 1798899167.559127, 'report.downloaded', 'job_d9dae672e7c16b6a7d91c39b', 'key_f840afda923f2285f35fe042', NULL);
INSERT INTO public.events VALUES ('evt_18f6f94310ed4a232d0eac68', 'own_7eead3d246e7c03d1253bad3', 1798899167.624233, 'report.downloaded', 'job_5cfbc6067622f4f971332af2', 'key_f840afda923f2285f35fe042', NULL);
INSERT INTO public.events VALUES ('evt_18f6f94315e4481af6570da9', 'own_7eead3d246e7c03d1253bad3', 1798899167.707609, 'report.downloaded', 'job_9ace881e7c158d4e61741f84', 'key_f840afda923f2285f35fe042', NULL);
INSERT INTO public.events VALUES ('evt_18f6f94318da4b8b0275ef20', 'own_7eead3d246e7c03d1253bad3', 1798899167.757281, 'report.downloaded', 'job_32b4547feb6e9d52ff143e3f', 'key_f840afda923f2285f35fe042', NULL);
INSERT INTO public.events VALUES ('evt_18f6f9431c21776d6c35694e', 'own_7eead3d246e7c03d1253bad3', 1798899167.815016, 'edits.downloaded', 'job_32b4547feb6e9d52ff143e3f', 'key_f840afda923f2285f35fe042', NULL);
INSERT INTO public.events VALUES ('evt_18f6f9431e37d69dca41bb13', 'own_7eead3d246e7c03d1253bad3', 1798899167.850956, 'output.downloaded', 'job_32b4547feb6e9d52ff143e3f', 'key_f840afda923f2285f35fe042', NULL);
INSERT INTO public.events VALUES ('evt_18f6f94320dd3b2bcfc5e656', 'own_7eead3d246e7c03d1253bad3', 1798899167.899053, 'report.downloaded', 'job_32b4547feb6e9d52ff143e3f', 'key_f840afda923f2285f35fe042', NULL);
INSERT INTO public.events VALUES ('evt_18f6f943435261bd1989b9fe', 'own_7eead3d246e7c03d1253bad3', 1798899168.497572, 'report.downloaded', 'job_a17dee3bc6a2539d9d6a85d7', 'key_f840afda923f2285f35fe042', NULL);
INSERT INTO public.events VALUES ('evt_18f6f943472f4fddcb424f0d', 'own_7eead3d246e7c03d1253bad3', 1798899168.534538, 'edits.downloaded', 'job_a17dee3bc6a2539d9d6a85d7', 'key_f840afda923f2285f35fe042', NULL);
INSERT INTO public.events VALUES ('evt_18f6f94348a235a9194854d8', 'own_7eead3d246e7c03d1253bad3', 1798899168.563508, 'output.downloaded', 'job_a17dee3bc6a2539d9d6a85d7', 'key_f840afda923f2285f35fe042', NULL);
INSERT INTO public.events VALUES ('evt_18f6f9434a3fe266032b2568', 'own_7eead3d246e7c03d1253bad3', 1798899168.585741, 'report.downloaded', 'job_a17dee3bc6a2539d9d6a85d7', 'key_f840afda923f2285f35fe042', NULL);
INSERT INTO public.items VALUES (4124485582665080359, 0, 'item00', 'item00', 44);
INSERT INTO public.items VALUES (4124485582665080359, 1, 'item01', 'item01', 35);
INSERT INTO public.items VALUES (4124485582665080359, 2, 'item05', 'item05', 30);
INSERT INTO public.items VALUES (4124485582665080359, 3, 'item02', 'item02', 27);
INSERT INTO public.items VALUES (4124485582665080359, 4, 'item04', 'item04', 23);
INSERT INTO public.items VALUES (4124485582665080359, 5, 'item03', 'item03', 20);
INSERT INTO public.items VALUES (4124485582665080359, 6, 'item07', 'item07', 20);
INSERT INTO public.items VALUES (4124485582665080359, 7, 'wipes', 'wipes', 18);
INSERT INTO public.items VALUES (4124485582665080359, 8, 'bib', 'bib', 16);
INSERT INTO public.items VALUES (4124485582665080359, 9, 'item06', 'item06', 16);
INSERT INTO public.items VALUES (4124485582665080359, 10, 'item12', 'item12', 15);
INSERT INTO public.items VALUES (4124485582665080359, 11, 'item13', 'item13', 15);
INSERT INTO public.items VALUES (4124485582665080359, 12, 'roast', 'roast', 15);
INSERT INTO public.items VALUES (4124485582665080359, 13, 'item08', 'item08', 14);
INSERT INTO public.items VALUES (4124485582665080359, 14, 'item11', 'item11', 14);
INSERT INTO public.items VALUES (4124485582665080359, 15, 'item10', 'item10', 13);
INSERT INTO public.items VALUES (4124485582665080359, 16, 'item15', 'item15', 13);
INSERT INTO public.items VALUES (4124485582665080359, 17, 'item29', 'item29', 13);
INSERT INTO public.items VALUES (4124485582665080359, 18, 'crib', 'crib', 12);
INSERT INTO public.items VALUES (4124485582665080359, 19, 'item17', 'item17', 11);
INSERT INTO public.items VALUES (4124485582665080359, 20, 'item21', 'item21', 11);
INSERT INTO public.items VALUES (4124485582665080359, 21, 'item40', 'item40', 11);
INSERT INTO public.items VALUES (4124485582665080359, 22, 'rattle', 'rattle', 11);
INSERT INTO public.items VALUES (4124485582665080359, 23, 'item16', 'item16', 10);
INSERT INTO public.items VALUES (4124485582665080359, 24, 'item18', 'item18', 10);
INSERT INTO public.items VALUES (4124485582665080359, 25, 'item36', 'item36', 10);
INSERT INTO public.items VALUES (4124485582665080359, 26, 'item09', 'item09', 9);
INSERT INTO public.items VALUES (4124485582665080359, 27, 'item19', 'item19', 9);
INSERT INTO public.items VALUES (4124485582665080359, 28, 'item24', 'item24', 9);
INSERT INTO public.items VALUES (4124485582665080359, 29, 'item22', 'item22', 8);
INSERT INTO public.items VALUES (4124485582665080359, 30, 'item25', 'item25', 7);
INSERT INTO public.items VALUES (4124485582665080359, 31, 'item27', 'item27', 7);
INSERT INTO public.items VALUES (4124485582665080359, 32, 'item38', 'item38', 7);
INSERT INTO public.items VALUES (4124485582665080359, 33, 'item41', 'item41', 7);
INSERT INTO public.items VALUES (4124485582665080359, 34, 'item44', 'item44', 7);
INSERT INTO public.items VALUES (4124485582665080359, 35, 'item23', 'item23', 6);
INSERT INTO public.items VALUES (4124485582665080359, 36, 'item30', 'item30', 6);
INSERT INTO public.items VALUES (4124485582665080359, 37, 'item56', 'item56', 6);
INSERT INTO public.items VALUES (4124485582665080359, 38, 'item14', 'item14', 5);
INSERT INTO public.items VALUES (4124485582665080359, 39, 'item39', 'item39', 5);
INSERT INTO public.items VALUES (4124485582665080359, 40, 'item48', 'item48', 5);
INSERT INTO public.items VALUES (4124485582665080359, 41, 'item52', 'item52', 5);
INSERT INTO public.items VALUES (4124485582665080359, 42, 'item55', 'item55', 5);
INSERT INTO public.items VALUES (4124485582665080359, 43, 'item57', 'item57', 5);
INSERT INTO public.items VALUES (4124485582665080359, 44, 'item58', 'item58', 5);
INSERT INTO public.items VALUES (4124485582665080359, 45, 'item20', 'item20', 4);
INSERT INTO public.items VALUES (4124485582665080359, 46, 'item26', 'item26', 4);
INSERT INTO public.items VALUES (4124485582665080359, 47, 'item31', 'item31', 4);
INSERT INTO public.items VALUES (4124485582665080359, 48, 'item33', 'item33', 4);
INSERT INTO public.items VALUES (4124485582665080359, 49, 'item45', 'item45', 4);
INSERT INTO public.items VALUES (4124485582665080359, 50, 'item28', 'item28', 3);
INSERT INTO public.items VALUES (4124485582665080359, 51, 'item32', 'item32', 3);
INSERT INTO public.items VALUES (4124485582665080359, 52, 'item34', 'item34', 3);
INSERT INTO public.items VALUES (4124485582665080359, 53, 'item37', 'item37', 3);
INSERT INTO public.items VALUES (4124485582665080359, 54, 'item43', 'item43', 3);
INSERT INTO public.items VALUES (4124485582665080359, 55, 'item47', 'item47', 3);
INSERT INTO public.items VALUES (4124485582665080359, 56, 'item49', 'item49', 3);
INSERT INTO public.items VALUES (4124485582665080359, 57, 'item50', 'item50', 3);
INSERT INTO public.items VALUES (4124485582665080359, 58, 'item51', 'item51', 3);
INSERT INTO public.items VALUES (4124485582665080359, 59, 'item42', 'item42', 2);
INSERT INTO public.items VALUES (4124485582665080359, 60, 'item53', 'item53', 2);
INSERT INTO public.items VALUES (4124485582665080359, 61, 'item59', 'item59', 2);
INSERT INTO public.items VALUES (4124485582665080359, 62, 'item46', 'item46', 1);
INSERT INTO public.items VALUES (4124485582665080359, 63, 'item54', 'item54', 1);
INSERT INTO public.items VALUES (6984580959662624447, 0, 'item00', 'item00', 70);
INSERT INTO public.items VALUES (6984580959662624447, 1, 'item01', 'item01', 59);
INSERT INTO public.items VALUES (6984580959662624447, 2, 'item03', 'item03', 54);
INSERT INTO public.items VALUES (6984580959662624447, 3, 'item02', 'item02', 50);
INSERT INTO public.items VALUES (6984580959662624447, 4, 'item05', 'item05', 42);
INSERT INTO public.items VALUES (6984580959662624447, 5, 'item09', 'item09', 37);
INSERT INTO public.items VALUES (6984580959662624447, 6, 'rattle', 'rattle', 37);
INSERT INTO public.items VALUES (6984580959662624447, 7, 'wipes', 'wipes', 37);
INSERT INTO public.items VALUES (6984580959662624447, 8, 'item07', 'item07', 36);
INSERT INTO public.items VALUES (6984580959662624447, 9, 'crib', 'crib', 35);
INSERT INTO public.items VALUES (6984580959662624447, 10, 'item04', 'item04', 32);
INSERT INTO public.items VALUES (6984580959662624447, 11, 'roast', 'roast', 32);
INSERT INTO public.items VALUES (6984580959662624447, 12, 'bib', 'bib', 31);
INSERT INTO public.items VALUES (6984580959662624447, 13, 'item06', 'item06', 30);
INSERT INTO public.items VALUES (6984580959662624447, 14, 'item10', 'item10', 29);
INSERT INTO public.items VALUES (6984580959662624447, 15, 'item11', 'item11', 29);
INSERT INTO public.items VALUES (6984580959662624447, 16, 'item14', 'item14', 23);
INSERT INTO public.items VALUES (6984580959662624447, 17, 'item16', 'item16', 22);
INSERT INTO public.items VALUES (6984580959662624447, 18, 'item08', 'item08', 21);
INSERT INTO public.items VALUES (6984580959662624447, 19, 'item13', 'item13', 21);
INSERT INTO public.items VALUES (6984580959662624447, 20, 'item20', 'item20', 17);
INSERT INTO public.items VALUES (6984580959662624447, 21, 'item21', 'item21', 17);
INSERT INTO public.items VALUES (6984580959662624447, 22, 'item12', 'item12', 16);
INSERT INTO public.items VALUES (6984580959662624447, 23, 'item34', 'item34', 16);
INSERT INTO public.items VALUES (6984580959662624447, 24, 'item19', 'item19', 15);
INSERT INTO public.items VALUES (6984580959662624447, 25, 'item30', 'item30', 15);
INSERT INTO public.items VALUES (6984580959662624447, 26, 'item37', 'item37', 15);
INSERT INTO public.items VALUES (6984580959662624447, 27, 'item38', 'item38', 15);
INSERT INTO public.items VALUES (6984580959662624447, 28, 'item15', 'item15', 14);
INSERT INTO public.items VALUES (6984580959662624447, 29, 'item18', 'item18', 14);
INSERT INTO public.items VALUES (6984580959662624447, 30, 'item24', 'item24', 14);
INSERT INTO public.items VALUES (6984580959662624447, 31, 'item25', 'item25', 14);
INSERT INTO public.items VALUES (6984580959662624447, 32, 'item31', 'item31', 13);
INSERT INTO public.items VALUES (6984580959662624447, 33, 'item33', 'item33', 13);
INSERT INTO public.items VALUES (6984580959662624447, 34, 'item59', 'item59', 13);
INSERT INTO public.items VALUES (6984580959662624447, 35, 'item17', 'item17', 12);
INSERT INTO public.items VALUES (6984580959662624447, 36, 'item32', 'item32', 12);
INSERT INTO public.items VALUES (6984580959662624447, 37, 'item40', 'item40', 12);
INSERT INTO public.items VALUES (6984580959662624447, 38, 'item23', 'item23', 11);
INSERT INTO public.items VALUES (6984580959662624447, 39, 'item48', 'item48', 11);
INSERT INTO public.items VALUES (6984580959662624447, 40, 'item57', 'item57', 11);
INSERT INTO public.items VALUES (6984580959662624447, 41, 'item22', 'item22', 10);
INSERT INTO public.items VALUES (6984580959662624447, 42, 'item35', 'item35', 10);
INSERT INTO public.items VALUES (6984580959662624447, 43, 'item52', 'item52', 10);
INSERT INTO public.items VALUES (6984580959662624447, 44, 'item26', 'item26', 9);
INSERT INTO public.items VALUES (6984580959662624447, 45, 'item27', 'item27', 9);
INSERT INTO public.items VALUES (6984580959662624447, 46, 'item28', 'item28', 9);
INSERT INTO public.items VALUES (6984580959662624447, 47, 'item29', 'item29', 9);
INSERT INTO public.items VALUES (6984580959662624447, 48, 'item36', 'item36', 9);
INSERT INTO public.items VALUES (6984580959662624447, 49, 'item39', 'item39', 8);
INSERT INTO public.items VALUES (6984580959662624447, 50, 'item41', 'item41', 8);
INSERT INTO public.items VALUES (6984580959662624447, 51, 'item45', 'item45', 8);
INSERT INTO public.items VALUES (6984580959662624447, 52, 'item54', 'item54', 8);
INSERT INTO public.items VALUES (6984580959662624447, 53, 'item56', 'item56', 8);
INSERT INTO public.items VALUES (6984580959662624447, 54, 'item42', 'item42', 7);
INSERT INTO public.items VALUES (6984580959662624447, 55, 'item44', 'item44', 7);
INSERT INTO public.items VALUES (6984580959662624447, 56, 'item51', 'item51', 7);
INSERT INTO public.items VALUES (6984580959662624447, 57, 'item43', 'item43', 6);
INSERT INTO public.items VALUES (6984580959662624447, 58, 'item49', 'item49', 6);
INSERT INTO public.items VALUES (6984580959662624447, 59, 'item50', 'item50', 6);
INSERT INTO public.items VALUES (6984580959662624447, 60, 'item53', 'item53', 6);
INSERT INTO public.items VALUES (6984580959662624447, 61, 'item58', 'item58', 6);
INSERT INTO public.items VALUES (6984580959662624447, 62, 'item46', 'item46', 5);
INSERT INTO public.items VALUES (6984580959662624447, 63, 'item47', 'item47', 5);
INSERT INTO public.items VALUES (6984580959662624447, 64, 'item55', 'item55', 5);
INSERT INTO public.jobs VALUES ('job_562c1b9ef47e423c6d69ca07', 'own_7eead3d246e7c03d1253bad3', 1798899119.503235, 'cat_428ba11af661ee7b7f315bf0', NULL, NULL, NULL, 'read', 'succeeded', NULL, 1, 1, 5960900043070267809, 1798899159.555472, 1798899119.670131, 1798899129.846891, '{}', '{"reading": {"item": "sku", "label": ["brand"], "delimiter": null, "encoding": null, "sheet": null, "skip_rows": null}, "products": 65, "columns": ["sku", "brand"]}', NULL, NULL, '[]', NULL, 9750, NULL, NULL, NULL, 'key_f840afda923f2285f35fe042', NULL, NULL, NULL, NULL, false, 1, NULL, 0, 0, false);
INSERT INTO public.jobs VALUES ('job_2ff988ec366dea99a0c74420', 'own_7eead3d246e7c03d1253bad3', 1798899135.30986, 'ds_d50cd0e20da0a64dd2c793d9', NULL, NULL, NULL, 'read', 'succeeded', NULL, 1, 1, 4124485582665080359, 1798899165.705653, 1798899135.358696, 1798899135.963379, '{"transaction": ["order"], "item": "item"}', '{"layout": "long", "container": "text", "media_type": "text/csv", "extension": ".csv", "reading": {"layout": "long", "transaction": ["order"], "item": "item", "other_columns": ["date", "customer", "quantity"], "ignore_items": [], "header": true, "skip_rows": 0, "skip_footer": 0, "skip_totals": null, "column_names": [], "blank_keys": "refuse", "container": "text", "delimiter": ",", "item_separator": null, "item_field": null, "quantities": null, "cells_per_item": null, "whole_numbers": null, "decimal": null, "encoding": "utf-8", "sheet": null, "as_shown": null, "bins": 4, "binning": "frequency", "bin_edges": [], "recognise": false}, "transactions": 140, "items": 64, "occurrences": 625, "columns": ["order", "date", "customer", "item", "quantity"], "other_columns": ["date", "customer", "quantity"], "path_columns": [], "preview": [["bib", "item01", "item02", "item42", "roast", "wipes"], ["bib", "crib", "item57", "rattle", "wipes"], ["item06", "item07", "item36", "item49"], ["bib", "item22", "item24"], ["item07", "wipes"]], "top_items": [{"item": "item00", "count": 44}, {"item": "item01", "count": 35}, {"item": "item05", "count": 30}, {"item": "item02", "count": 27}, {"item": "item04", "count": 23}, {"item": "item03", "count": 20}, {"item": "item07", "count": 20}, {"item": "wipes", "count": 18}, {"item": "bib", "count": 16}, {"item": "item06", "count": 16}], "notes": []}', NULL, NULL, '[]', '{"first_rows": [["order", "date", "customer", "item", "quantity"], ["o020000", "2025-02-01", "c12", "wipes", "3"], ["o020000", "2025-02-01", "c12", "item01", "3"], ["o020000", "2025-02-01", "c12", "bib", "3"], ["o020000", "2025-02-01", "c12", "item02", "1"], ["o020000", "2025-02-01", "c12", "item42", "2"], ["o020000", "2025-02-01", "c12", "roast", "3"], ["o020001", "2025-02-01", "c34", "item57", "4"], ["o020001", "2025-02-01", "c34", "rattle", "1"], ["o020001", "2025-02-01", "c34", "crib", "4"], ["o020001", "2025-02-01", "c34", "bib", "4"], ["o020001", "2025-02-01", "c34", "wipes", "4"]], "sheets": []}', 16460, NULL, NULL, NULL, 'key_f840afda923f2285f35fe042', NULL, NULL, NULL, NULL, false, 1, NULL, 0, 0, false);
INSERT INTO public.jobs VALUES ('job_a17dee3bc6a2539d9d6a85d7', 'own_7eead3d246e7c03d1253bad3', 1798899136.002119, 'ds_d50cd0e20da0a64dd2c793d9', 'job_2ff988ec366dea99a0c74420', 'pol_85bd817b04e8d67fc82499ef', 'job_19e2b192d19ddda576680e36', 'sanitize', 'succeeded', NULL, 1, 1, 3922642691742192214, 1798899166.398594, 1798899136.038936, 1798899136.573831, '{"sensitive": [{"antecedent": ["crib"], "consequent": ["roast"]}], "keep_columns": "all"}', '{"headline": "Unlinked. Secrets that an analyst can tell from chance: 0 of 1.", "still_linked": 0, "reservations": [], "secrecy": "unlinked", "verified": true, "output_sha256": "bb2bdc6269b97758476a8ad7c3cd04f7ab964142746afda382d66142dfe91853", "counts": {"rules": 67, "surviving": 0, "lost": 1, "unavoidable": 1, "ghost": 0, "damage": 0, "removed": 0, "added": 0, "moved": 6}}', NULL, '{"key": "3922642691742192214/output", "size": 20169, "sha256": "bb2bdc6269b97758476a8ad7c3cd04f7ab964142746afda382d66142dfe91853", "media_type": "text/csv", "extension": ".csv", "files": null}', '["output", "edits", "report"]', '{"headline": "Unlinked. An analyst cannot tell the secret rule from chance.", "secrecy": "unlinked", "verified": true, "obstacles": [], "provenance": null, "input_sha256": "10e35a74a68854ffaa51eec1a0fe36949ae1272ca30a8e41b44c9de02e76a6ab", "output_sha256": "bb2bdc6269b97758476a8ad7c3cd04f7ab964142746afda382d66142dfe91853", "spec": {"miner": "matrix-apriori", "max_itemsets": 5000000, "max_rules": 5000000, "sensitive": [{"both_ways": false, "antecedent": ["crib"], "consequent": ["roast"]}], "margin": 0.1, "protect": [], "rows": {}, "keep_columns": "all", "views": [], "accept_exposure": [], "hider": "balanced", "options": {"effort": "normal", "edits": ["move", "remove"]}, "secrecy": "unlinked", "seed": 2050223549106800, "based_on": "job_19e2b192d19ddda576680e36"}, "transactions_before": 140, "transactions_after": 140, "sensitive": [{"antecedent": ["crib"], "consequent": ["roast"], "before": {"count": 6, "support": 0.04285714285714286, "confidence": 0.5, "lift": 4.666666666666667}, "after": {"count": 0, "support": 0.0, "confidence": 0.0, "lift": 0.0}, "margin": 0.0, "visible_before": true, "hidden": true}], "sales": {"lines": {"total": 625.0, "moved": 6.0, "removed": 0.0}, "units": {"total": 1335.0, "moved": 7.0, "removed": 0.0}, "money": null, "totals_by": ["date:month"], "products": [{"lines": {"total": 12.0, "moved": 5.0, "removed": 0.0}, "units": {"total": 27.0, "moved": 6.0, "removed": 0.0}, "money": null, "item": "crib"}, {"lines": {"total": 15.0, "moved": 1.0, "removed": 0.0}, "units": {"total": 28.0, "moved": 1.0, "removed": 0.0}, "money": null, "item": "roast"}]}, "cost_thresholds": {"min_support": 0.03, "min_confidence": 0.2, "given": false, "max_length": null}, "counts": {"rules": 67, "surviving": 0, "lost": 1, "unavoidable": 1, "ghost": 0, "damage": 0, "removed": 0, "added": 0, "moved": 6}, "metrics": {"hiding_failure": 0.0, "misses_cost": 0.015151515151515152, "artifactual_patterns": 0.0, "dissimilarity": 0.0, "cell_distortion": 0.0192, "side_effect_factor": 0.015151515151515152, "recovery_factor": 0.0, "accuracy": 0.9142857142857143, "completeness": 0.9848484848484849, "true_positive_privacy_rate": 0.5}, "lost_rules": [{"antecedent": ["roast"], "consequent": ["crib"], "before": {"count": 6, "support": 0.04285714285714286, "confidence": 0.4, "lift": 4.666666666666667}, "after": {"count": 0, "support": 0.0, "confidence": 0.0, "lift": 0.0}}], "ghost_rules": [], "changed_items": [], "descriptions": {"bib": "Other", "crib": "Other", "item03": "Other", "item10": "Other", "item13": "Other", "item18": "Other", "rattle": "Other", "roast": "Own", "wipes": "Other"}, "audit": {"passed": true, "headline": "An analyst cannot tell the secret rule from chance.", "links": [{"kind": "rule", "antecedent": ["crib"], "consequent": ["roast"], "link_before": 3.7807367524721482, "link_after": -1.360625445094101, "linked": false, "linked_in": [], "below_chance": false, "partners_of": ["roast"], "among": [], "ranked": 63, "secret_partner": {"item": "crib", "link_before": 3.7807367524721482, "link_after": -1.360625445094101, "rank_before": 2, "rank_after": 60}, "best_partners": [{"item": "wipes", "link_before": 3.5446207751567744, "link_after": 3.5292559317268313, "rank_before": 1, "rank_after": 1}, {"item": "crib", "link_before": 3.14193237886533, "link_after": -1.3575154330843373, "rank_before": 2, "rank_after": 60}, {"item": "bib", "link_before": 2.9956262712326707, "link_after": 2.542232191897936, "rank_before": 3, "rank_after": 2}, {"item": "rattle", "link_before": 1.6156746108570803, "link_after": 1.1758040858620726, "rank_before": 4, "rank_after": 4}, {"item": "item18", "link_before": 1.2607459807049355, "link_after": 0.2982726716756473, "rank_before": 5, "rank_after": 30}, {"item": "item03", "link_before": 0.8600008583069767, "link_after": 1.1854564083292927, "rank_before": 6, "rank_after": 3}, {"item": "item13", "link_before": 0.8427433451084115, "link_after": 1.1180076829962413, "rank_before": 7, "rank_after": 5}, {"item": "item10", "link_before": 0.4654301665213879, "link_after": 0.5502062942182873, "rank_before": 8, "rank_after": 6}], "partners_found": null, "stand_ins": []}], "views": ["as mined, in the new rows", "grouped by date, in the new rows", "sliced by date, in the new rows", "grouped by customer, in the new rows", "sliced by customer, in the new rows", "sales without returns, in the new rows", "sales without returns, grouped by date, in the new rows", "sales without returns, grouped by customer, in the new rows", "sliced by date:month, in the new rows", "as mined, with earlier releases", "grouped by date, with earlier releases", "sliced by date, with earlier releases", "grouped by customer, with earlier releases", "sliced by customer, with earlier releases", "sales without returns, with earlier releases", "sales without returns, grouped by date, with earlier releases", "sales without returns, grouped by customer, with earlier releases", "sliced by date:month, with earlier releases"], "rules": [{"antecedent": ["crib"], "consequent": ["roast"], "measures": {"count": 0, "support": 0.0, "confidence": 0.0, "lift": 0.0}, "visible": false, "hidden": true, "returns": null, "reverse_visible": false, "more_specific_rules": 0, "more_specific_examples": [], "views": [{"view": "as mined, in the new rows", "columns": [], "required": true, "verdict": "hidden", "count": 0, "transactions": 140, "confidence": 0.0, "visible_in": []}, {"view": "grouped by date, in the new rows", "columns": ["date"], "required": false, "verdict": "hidden", "count": 5, "transactions": 28, "confidence": 0.45454545454545453, "visible_in": []}, {"view": "sliced by date, in the new rows", "columns": ["date"], "required": false, "verdict": "not_applicable", "count": 0, "transactions": 0, "confidence": 0.0, "visible_in": []}, {"view": "grouped by customer, in the new rows", "columns": ["customer"], "required": false, "verdict": "hidden", "count": 0, "transactions": 103, "confidence": 0.0, "visible_in": []}, {"view": "sliced by customer, in the new rows", "columns": ["customer"], "required": false, "verdict": "not_applicable", "count": 0, "transactions": 0, "confidence": 0.0, "visible_in": []}, {"view": "sales without returns, in the new rows", "columns": ["quantity"], "required": false, "verdict": "hidden", "count": 0, "transactions": 132, "confidence": 0.0, "visible_in": []}, {"view": "sales without returns, grouped by date, in the new rows", "columns": ["date", "quantity"], "required": false, "verdict": "hidden", "count": 4, "transactions": 28, "confidence": 0.4, "visible_in": []}, {"view": "sales without returns, grouped by customer, in the new rows", "columns": ["customer", "quantity"], "required": false, "verdict": "hidden", "count": 0, "transactions": 98, "confidence": 0.0, "visible_in": []}, {"view": "sliced by date:month, in the new rows", "columns": ["date:month"], "required": false, "verdict": "hidden", "count": 0, "transactions": 140, "confidence": 0.0, "visible_in": []}, {"view": "as mined, with earlier releases", "columns": [], "required": true, "verdict": "hidden", "count": 2, "transactions": 280, "confidence": 0.06666666666666667, "visible_in": []}, {"view": "grouped by date, with earlier releases", "columns": ["date"], "required": false, "verdict": "hidden", "count": 11, "transactions": 56, "confidence": 0.44, "visible_in": []}, {"view": "sliced by date, with earlier releases", "columns": ["date"], "required": false, "verdict": "not_applicable", "count": 0, "transactions": 0, "confidence": 0.0, "visible_in": []}, {"view": "grouped by customer, with earlier releases", "columns": ["customer"], "required": false, "verdict": "hidden", "count": 6, "transactions": 191, "confidence": 0.2, "visible_in": []}, {"view": "sliced by customer, with earlier releases", "columns": ["customer"], "required": false, "verdict": "not_applicable", "count": 0, "transactions": 0, "confidence": 0.0, "visible_in": []}, {"view": "sales without returns, with earlier releases", "columns": ["quantity"], "required": false, "verdict": "hidden", "count": 2, "transactions": 267, "confidence": 0.07407407407407407, "visible_in": []}, {"view": "sales without returns, grouped by date, with earlier releases", "columns": ["date", "quantity"], "required": false, "verdict": "hidden", "count": 9, "transactions": 56, "confidence": 0.4090909090909091, "visible_in": []}, {"view": "sales without returns, grouped by customer, with earlier releases", "columns": ["customer", "quantity"], "required": false, "verdict": "hidden", "count": 6, "transactions": 184, "confidence": 0.2222222222222222, "visible_in": []}, {"view": "sliced by date:month, with earlier releases", "columns": ["date:month"], "required": false, "verdict": "hidden", "count": 2, "transactions": 140, "confidence": 0.1111111111111111, "visible_in": []}]}], "exposing_columns": [], "not_checked": ["What a recipient knows from other sources, or from releases that this one is not based on.", "What totals show, such as two products that were launched in the same month.", "Views that combine columns, unless declared, and slices under their `min_transactions`."]}, "pooling": [], "columns_left_out": [], "notes": ["0 of 140 transactions were released before and are sent the same again. The rules hidden then stay hidden."], "hider_details": {}, "timings": {"selecting": 0.045, "mining": 0.0, "hiding": 0.202, "writing": 0.009, "verifying": 0.068, "measuring": 0.01, "auditing": 0.005}}', 82022, 'rcp_db3da74433a76423d8ed20fd', 1, 'cat_428ba11af661ee7b7f315bf0', 'key_f840afda923f2285f35fe042', NULL, NULL, 1798899136.672577, '{"releases": ["job_19e2b192d19ddda576680e36"], "unreleased": [], "unrelated": [], "stands_alone": false}', true, 1, NULL, 0, 0, false);
INSERT INTO public.jobs VALUES ('job_f9ac917b729e40038440720e', 'own_7eead3d246e7c03d1253bad3', 1798899142.675107, 'ds_c0d183647fcfb8afe079518b', NULL, NULL, NULL, 'read', 'succeeded', NULL, 1, 1, 6984580959662624447, 1798899175.83529, 1798899142.716566, 1798899146.331743, '{"transaction": ["order"], "item": "item"}', '{"layout": "long", "container": "text", "media_type": "text/csv", "extension": ".csv", "reading": {"layout": "long", "transaction": ["order"], "item": "item", "other_columns": ["date", "customer", "quantity"], "ignore_items": [], "header": true, "skip_rows": 0, "skip_footer": 0, "skip_totals": null, "column_names": [], "blank_keys": "refuse", "container": "text", "delimiter": ",", "item_separator": null, "item_field": null, "quantities": null, "cells_per_item": null, "whole_numbers": null, "decimal": null, "encoding": "utf-8", "sheet": null, "as_shown": null, "bins": 4, "binning": "frequency", "bin_edges": [], "recognise": false}, "transactions": 280, "items": 65, "occurrences": 1198, "columns": ["order", "date", "customer", "item", "quantity"], "other_columns": ["date", "customer", "quantity"], "path_columns": [], "preview": [["item01", "item06", "item13", "item20", "item52"], ["item46"], ["item05", "item54"], ["item06", "item11", "item14"], ["item02", "item09", "item11", "item30", "item48", "item51"]], "top_items": [{"item": "item00", "count": 70}, {"item": "item01", "count": 59}, {"item": "item03", "count": 54}, {"item": "item02", "count": 50}, {"item": "item05", "count": 42}, {"item": "item09", "count": 37}, {"item": "rattle", "count": 37}, {"item": "wipes", "count": 37}, {"item": "item07", "count": 36}, {"item": "crib", "count": 35}], "notes": []}', NULL, NULL, '[]', '{"first_rows": [["order", "date", "customer", "item", "quantity"], ["o060000", "2025-06-01", "c2", "item20", "2"], ["o060000", "2025-06-01", "c2", "item52", "3"], ["o060000", "2025-06-01", "c2", "item06", "1"], ["o060000", "2025-06-01", "c2", "item13", "2"], ["o060000", "2025-06-01", "c2", "item01", "1"], ["o060001", "2025-06-01", "c148", "item46", "2"], ["o060002", "2025-06-01", "c170", "item05", "1"], ["o060002", "2025-06-01", "c170", "item54", "2"], ["o060003", "2025-06-01", "c91", "item06", "3"], ["o060003", "2025-06-01", "c91", "item11", "3"], ["o060003", "2025-06-01", "c91", "item14", "1"]], "sheets": []}', 9750, NULL, NULL, NULL, 'key_f840afda923f2285f35fe042', NULL, NULL, NULL, NULL, false, 2, NULL, 0, 0, false);
INSERT INTO public.jobs VALUES ('job_32b4547feb6e9d52ff143e3f', 'own_7eead3d246e7c03d1253bad3', 1798899146.591156, 'ds_c0d183647fcfb8afe079518b', 'job_f9ac917b729e40038440720e', 'pol_81f6c65d5b0c239f2d51e242', 'job_ceeacf6fbcc79fdba45e1358', 'sanitize', 'succeeded', NULL, 1, 1, 7036588433262982262, 1798899188.137028, 1798899146.633002, 1798899158.500414, '{"sensitive": [{"products": {"brand": "Own"}}], "keep_columns": "all"}', '{"headline": "Unlinked. Secrets that an analyst can tell from chance: 0 of 1. Best partners of the secret products still found: 25%.", "still_linked": 0, "reservations": [], "secrecy": "unlinked", "verified": true, "output_sha256": "0f48172c157241eca74539a7642ffb4a2e97515494c5f9bd49b9500b4069a6d2", "counts": {"rules": 134, "surviving": 0, "lost": 43, "unavoidable": 43, "ghost": 2, "damage": 2, "removed": 0, "added": 0, "moved": 27}}', NULL, '{"key": "7036588433262982262/output", "size": 38297, "sha256": "0f48172c157241eca74539a7642ffb4a2e97515494c5f9bd49b9500b4069a6d2", "media_type": "text/csv", "extension": ".csv", "files": null}', '["output", "edits", "report"]', '{"headline": "Unlinked. An analyst cannot tell the partners of the secret product from chance. Asked what goes with a secret product, the copy names 25% of its best partners (a guess would name 16%).", "secrecy": "unlinked", "verified": true, "obstacles": [], "provenance": null, "input_sha256": "a49149ea0098e3069f63099898019fc8a562e20a17dcd7b44e2ff1c8e4b0d232", "output_sha256": "0f48172c157241eca74539a7642ffb4a2e97515494c5f9bd49b9500b4069a6d2", "spec": {"miner": "matrix-apriori", "max_itemsets": 5000000, "max_rules": 5000000, "sensitive": [{"products": {"brand": "Own"}}], "margin": 0.1, "protect": [], "rows": {}, "keep_columns": "all", "views": [], "accept_exposure": [], "hider": "balanced", "options": {"effort": "normal", "edits": ["move", "remove"]}, "secrecy": "unlinked", "seed": 4131470535267130, "based_on": "job_ceeacf6fbcc79fdba45e1358"}, "transactions_before": 280, "transactions_after": 280, "sensitive": [], "sales": {"lines": {"total": 1198.0, "moved": 27.0, "removed": 0.0}, "units": {"total": 2661.0, "moved": 66.0, "removed": 0.0}, "money": null, "totals_by": ["date:month"], "products": [{"lines": {"total": 32.0, "moved": 27.0, "removed": 0.0}, "units": {"total": 77.0, "moved": 66.0, "removed": 0.0}, "money": null, "item": "roast"}]}, "cost_thresholds": {"min_support": 0.02, "min_confidence": 0.2, "given": false, "max_length": null}, "counts": {"rules": 134, "surviving": 0, "lost": 43, "unavoidable": 43, "ghost": 2, "damage": 2, "removed": 0, "added": 0, "moved": 27}, "metrics": {"hiding_failure": 0.0, "misses_cost": 0.3208955223880597, "artifactual_patterns": 0.021505376344086023, "dissimilarity": 0.0, "cell_distortion": 0.045075125208681135, "side_effect_factor": 0.3208955223880597, "recovery_factor": 0.0, "accuracy": 0.8071428571428572, "completeness": 0.6791044776119404, "true_positive_privacy_rate": 0.0}, "lost_rules": [{"antecedent": ["roast"], "consequent": ["wipes"], "before": {"count": 18, "support": 0.06428571428571428, "confidence": 0.5625, "lift": 4.256756756756757}, "after": {"count": 6, "support": 0.02142857142857143, "confidence": 0.1875, "lift": 1.4189189189189189}}, {"antecedent": ["wipes"], "consequent": ["roast"], "before": {"count": 18, "support": 0.06428571428571428, "confidence": 0.4864864864864865, "lift": 4.256756756756757}, "after": {"count": 6, "support": 0.02142857142857143, "confidence": 0.16216216216216217, "lift": 1.4189189189189189}}, {"antecedent": ["roast"], "consequent": ["rattle"], "before": {"count": 15, "support": 0.05357142857142857, "confidence": 0.46875, "lift": 3.5472972972972974}, "after": {"count": 6, "support": 0.02142857142857143, "confidence": 0.1875, "lift": 1.4189189189189189}}, {"antecedent": ["rattle"], "consequent": ["roast"], "before": {"count": 15, "support": 0.05357142857142857, "confidence": 0.40540540540540543, "lift": 3.5472972972972974}, "after": {"count": 6, "support": 0.02142857142857143, "confidence": 0.16216216216216217, "lift": 1.4189189189189189}}, {"antecedent": ["bib"], "consequent": ["roast"], "before": {"count": 14, "support": 0.05, "confidence": 0.45161290322580644, "lift": 3.9516129032258065}, "after": {"count": 2, "support": 0.007142857142857143, "confidence": 0.06451612903225806, "lift": 0.5645161290322581}}, {"antecedent": ["roast"], "consequent": ["crib"], "before": {"count": 14, "support": 0.05, "confidence": 0.4375, "lift": 3.5}, "after": {"count": 6, "support": 0.02142857142857143, "confidence": 0.1875, "lift": 1.5}}, {"antecedent": ["roast"], "consequent": ["bib"], "before": {"count": 14, "support": 0.05, "confidence": 0.4375, "lift": 3.9516129032258065}, "after": {"count": 2, "support": 0.007142857142857143, "confidence": 0.0625, "lift": 0.5645161290322581}}, {"antecedent": ["crib"], "consequent": ["roast"], "before": {"count": 14, "support": 0.05, "confidence": 0.4, "lift": 3.5}, "after": {"count": 6, "support": 0.02142857142857143, "confidence": 0.17142857142857143, "lift": 1.5}}, {"antecedent": ["rattle", "roast"], "consequent": ["wipes"], "before": {"count": 11, "support": 0.039285714285714285, "confidence": 0.7333333333333333, "lift": 5.54954954954955}, "after": {"count": 4, "support": 0.014285714285714285, "confidence": 0.6666666666666666, "lift": 5.045045045045045}}, {"antecedent": ["rattle", "wipes"], "consequent": ["roast"], "before": {"count": 11, "support": 0.039285714285714285, "confidence": 0.6111111111111112, "lift": 5.347222222222222}, "after": {"count": 4, "support": 0.014285714285714285, "confidence": 0.2222222222222222, "lift": 1.9444444444444444}}, {"antecedent": ["roast", "wipes"], "consequent": ["rattle"], "before": {"count": 11, "support": 0.039285714285714285, "confidence": 0.6111111111111112, "lift": 4.624624624624625}, "after": {"count": 4, "support": 0.014285714285714285, "confidence": 0.6666666666666666, "lift": 5.045045045045045}}, {"antecedent": ["roast"], "consequent": ["rattle", "wipes"], "before": {"count": 11, "support": 0.039285714285714285, "confidence": 0.34375, "lift": 5.347222222222222}, "after": {"count": 4, "support": 0.014285714285714285, "confidence": 0.125, "lift": 1.9444444444444444}}, {"antecedent": ["rattle"], "consequent": ["roast", "wipes"], "before": {"count": 11, "support": 0.039285714285714285, "confidence": 0.2972972972972973, "lift": 4.624624624624625}, "after": {"count": 4, "support": 0.014285714285714285, "confidence": 0.10810810810810811, "lift": 5.045045045045045}}, {"antecedent": ["wipes"], "consequent": ["rattle", "roast"], "before": {"count": 11, "support": 0.039285714285714285, "confidence": 0.2972972972972973, "lift": 5.54954954954955}, "after": {"count": 4, "support": 0.014285714285714285, "confidence": 0.10810810810810811, "lift": 5.045045045045045}}, {"antecedent": ["crib", "wipes"], "consequent": ["roast"], "before": {"count": 9, "support": 0.03214285714285714, "confidence": 0.6428571428571429, "lift": 5.625}, "after": {"count": 4, "support": 0.014285714285714285, "confidence": 0.2857142857142857, "lift": 2.5}}, {"antecedent": ["crib", "roast"], "consequent": ["wipes"], "before": {"count": 9, "support": 0.03214285714285714, "confidence": 0.6428571428571429, "lift": 4.864864864864865}, "after": {"count": 4, "support": 0.014285714285714285, "confidence": 0.6666666666666666, "lift": 5.045045045045045}}, {"antecedent": ["bib", "roast"], "consequent": ["wipes"], "before": {"count": 9, "support": 0.03214285714285714, "confidence": 0.6428571428571429, "lift": 4.864864864864865}, "after": {"count": 1, "support": 0.0035714285714285713, "confidence": 0.5, "lift": 3.7837837837837838}}, {"antecedent": ["bib", "wipes"], "consequent": ["roast"], "before": {"count": 9, "support": 0.03214285714285714, "confidence": 0.5294117647058824, "lift": 4.632352941176471}, "after": {"count": 1, "support": 0.0035714285714285713, "confidence": 0.058823529411764705, "lift": 0.5147058823529411}}, {"antecedent": ["roast", "wipes"], "consequent": ["crib"], "before": {"count": 9, "support": 0.03214285714285714, "confidence": 0.5, "lift": 4.0}, "after": {"count": 4, "support": 0.014285714285714285, "confidence": 0.6666666666666666, "lift": 5.333333333333333}}, {"antecedent": ["roast", "wipes"], "consequent": ["bib"], "before": {"count": 9, "support": 0.03214285714285714, "confidence": 0.5, "lift": 4.516129032258065}, "after": {"count": 1, "support": 0.0035714285714285713, "confidence": 0.16666666666666666, "lift": 1.5053763440860215}}, {"antecedent": ["bib"], "consequent": ["roast", "wipes"], "before": {"count": 9, "support": 0.03214285714285714, "confidence": 0.2903225806451613, "lift": 4.516129032258065}, "after": {"count": 1, "support": 0.0035714285714285713, "confidence": 0.03225806451612903, "lift": 1.5053763440860215}}, {"antecedent": ["roast"], "consequent": ["crib", "wipes"], "before": {"count": 9, "support": 0.03214285714285714, "confidence": 0.28125, "lift": 5.625}, "after": {"count": 4, "support": 0.014285714285714285, "confidence": 0.125, "lift": 2.5}}, {"antecedent": ["roast"], "consequent": ["bib", "wipes"], "before": {"count": 9, "support": 0.03214285714285714, "confidence": 0.28125, "lift": 4.632352941176471}, "after": {"count": 1, "support": 0.0035714285714285713, "confidence": 0.03125, "lift": 0.5147058823529411}}, {"antecedent": ["crib"], "consequent": ["roast", "wipes"], "before": {"count": 9, "support": 0.03214285714285714, "confidence": 0.2571428571428571, "lift": 4.0}, "after": {"count": 4, "support": 0.014285714285714285, "confidence": 0.11428571428571428, "lift": 5.333333333333333}}, {"antecedent": ["wipes"], "consequent": ["crib", "roast"], "before": {"count": 9, "support": 0.03214285714285714, "confidence": 0.24324324324324326, "lift": 4.864864864864865}, "after": {"count": 4, "support": 0.014285714285714285, "confidence": 0.10810810810810811, "lift": 5.045045045045045}}, {"antecedent": ["wipes"], "consequent": ["bib", "roast"], "before": {"count": 9, "support": 0.03214285714285714, "confidence": 0.24324324324324326, "lift": 4.864864864864865}, "after": {"count": 1, "support": 0.0035714285714285713, "confidence": 0.02702702702702703, "lift": 3.7837837837837838}}, {"antecedent": ["bib", "roast"], "consequent": ["rattle"], "before": {"count": 7, "support": 0.025, "confidence": 0.5, "lift": 3.7837837837837838}, "after": {"count": 1, "support": 0.0035714285714285713, "confidence": 0.5, "lift": 3.7837837837837838}}, {"antecedent": ["crib", "roast"], "consequent": ["bib"], "before": {"count": 7, "support": 0.025, "confidence": 0.5, "lift": 4.516129032258065}, "after": {"count": 1, "support": 0.0035714285714285713, "confidence": 0.16666666666666666, "lift": 1.5053763440860215}}, {"antecedent": ["bib", "crib"], "consequent": ["roast"], "before": {"count": 7, "support": 0.025, "confidence": 0.5, "lift": 4.375}, "after": {"count": 1, "support": 0.0035714285714285713, "confidence": 0.07142857142857142, "lift": 0.625}}, {"antecedent": ["bib", "roast"], "consequent": ["crib"], "before": {"count": 7, "support": 0.025, "confidence": 0.5, "lift": 4.0}, "after": {"count": 1, "support": 0.0035714285714285713, "confidence": 0.5, "lift": 4.0}}, {"antecedent": ["rattle", "roast"], "consequent": ["bib"], "before": {"count": 7, "support": 0.025, "confidence": 0.4666666666666667, "lift": 4.21505376344086}, "after": {"count": 1, "support": 0.0035714285714285713, "confidence": 0.16666666666666666, "lift": 1.5053763440860215}}, {"antecedent": ["bib", "rattle"], "consequent": ["roast"], "before": {"count": 7, "support": 0.025, "confidence": 0.4666666666666667, "lift": 4.083333333333333}, "after": {"count": 1, "support": 0.0035714285714285713, "confidence": 0.06666666666666667, "lift": 0.5833333333333334}}, {"antecedent": ["bib"], "consequent": ["rattle", "roast"], "before": {"count": 7, "support": 0.025, "confidence": 0.22580645161290322, "lift": 4.21505376344086}, "after": {"count": 1, "support": 0.0035714285714285713, "confidence": 0.03225806451612903, "lift": 1.5053763440860215}}, {"antecedent": ["bib"], "consequent": ["crib", "roast"], "before": {"count": 7, "support": 0.025, "confidence": 0.22580645161290322, "lift": 4.516129032258065}, "after": {"count": 1, "support": 0.0035714285714285713, "confidence": 0.03225806451612903, "lift": 1.5053763440860215}}, {"antecedent": ["roast"], "consequent": ["bib", "rattle"], "before": {"count": 7, "support": 0.025, "confidence": 0.21875, "lift": 4.083333333333333}, "after": {"count": 1, "support": 0.0035714285714285713, "confidence": 0.03125, "lift": 0.5833333333333334}}, {"antecedent": ["roast"], "consequent": ["bib", "crib"], "before": {"count": 7, "support": 0.025, "confidence": 0.21875, "lift": 4.375}, "after": {"count": 1, "support": 0.0035714285714285713, "confidence": 0.03125, "lift": 0.625}}, {"antecedent": ["crib"], "consequent": ["bib", "roast"], "before": {"count": 7, "support": 0.025, "confidence": 0.2, "lift": 4.0}, "after": {"count": 1, "support": 0.0035714285714285713, "confidence": 0.02857142857142857, "lift": 4.0}}, {"antecedent": ["item00", "roast"], "consequent": ["wipes"], "before": {"count": 6, "support": 0.02142857142857143, "confidence": 1.0, "lift": 7.5675675675675675}, "after": {"count": 2, "support": 0.007142857142857143, "confidence": 0.2, "lift": 1.5135135135135136}}, {"antecedent": ["item00", "wipes"], "consequent": ["roast"], "before": {"count": 6, "support": 0.02142857142857143, "confidence": 0.6, "lift": 5.25}, "after": {"count": 2, "support": 0.007142857142857143, "confidence": 0.2, "lift": 1.75}}, {"antecedent": ["crib", "rattle"], "consequent": ["roast"], "before": {"count": 6, "support": 0.02142857142857143, "confidence": 0.5, "lift": 4.375}, "after": {"count": 3, "support": 0.010714285714285714, "confidence": 0.25, "lift": 2.1875}}, {"antecedent": ["crib", "roast"], "consequent": ["rattle"], "before": {"count": 6, "support": 0.02142857142857143, "confidence": 0.42857142857142855, "lift": 3.2432432432432434}, "after": {"count": 3, "support": 0.010714285714285714, "confidence": 0.5, "lift": 3.7837837837837838}}, {"antecedent": ["rattle", "roast"], "consequent": ["crib"], "before": {"count": 6, "support": 0.02142857142857143, "confidence": 0.4, "lift": 3.2}, "after": {"count": 3, "support": 0.010714285714285714, "confidence": 0.5, "lift": 4.0}}, {"antecedent": ["roast", "wipes"], "consequent": ["item00"], "before": {"count": 6, "support": 0.02142857142857143, "confidence": 0.3333333333333333, "lift": 1.3333333333333333}, "after": {"count": 2, "support": 0.007142857142857143, "confidence": 0.3333333333333333, "lift": 1.3333333333333333}}], "ghost_rules": [{"antecedent": ["roast"], "consequent": ["item00"], "before": {"count": 6, "support": 0.02142857142857143, "confidence": 0.1875, "lift": 0.75}, "after": {"count": 10, "support": 0.03571428571428571, "confidence": 0.3125, "lift": 1.25}}, {"antecedent": ["roast"], "consequent": ["item03"], "before": {"count": 6, "support": 0.02142857142857143, "confidence": 0.1875, "lift": 0.9722222222222222}, "after": {"count": 8, "support": 0.02857142857142857, "confidence": 0.25, "lift": 1.2962962962962963}}], "changed_items": [], "descriptions": {"bib": "Other", "crib": "Other", "item00": "Other", "item03": "Other", "item04": "Other", "item20": "Other", "item24": "Other", "item25": "Other", "item34": "Other", "item59": "Other", "rattle": "Other", "roast": "Own", "wipes": "Other"}, "audit": {"passed": true, "headline": "An analyst cannot tell the partners of the secret product from chance. Asked what goes with a secret product, the copy names 25% of its best partners (a guess would name 16%).", "links": [{"kind": "product", "antecedent": [], "consequent": ["roast"], "link_before": 5.075620906839447, "link_after": 0.3237426549888638, "linked": false, "linked_in": [], "below_chance": false, "partners_of": ["roast"], "among": [], "ranked": 64, "secret_partner": null, "best_partners": [{"item": "wipes", "link_before": 5.752077435399855, "link_after": 0.9620581388644796, "rank_before": 1, "rank_after": 9}, {"item": "crib", "link_before": 4.237940814688281, "link_after": 0.7673183949193244, "rank_before": 2, "rank_after": 11}, {"item": "bib", "link_before": 3.9344719076145376, "link_after": -1.1015411247690563, "rank_before": 3, "rank_after": 55}, {"item": "rattle", "link_before": 3.7759129171033012, "link_after": 0.7007791003688104, "rank_before": 4, "rank_after": 13}, {"item": "item24", "link_before": 1.9867622566861565, "link_after": 0.06140152970574466, "rank_before": 5, "rank_after": 33}, {"item": "item34", "link_before": 1.777962152268739, "link_after": -0.5934274618821365, "rank_before": 6, "rank_after": 41}, {"item": "item59", "link_before": 1.4023597238480656, "link_after": 0.4196753438120211, "rank_before": 7, "rank_after": 33}, {"item": "item04", "link_before": 1.0946399469771704, "link_after": -0.642082188587904, "rank_before": 8, "rank_after": 43}, {"item": "item25", "link_before": 1.0349905642402868, "link_after": -1.36520467288412, "rank_before": 9, "rank_after": 62}, {"item": "item20", "link_before": 0.9581280221006746, "link_after": 1.1680895950857266, "rank_before": 10, "rank_after": 7}], "partners_found": 0.25, "stand_ins": [{"item": "wipes", "stands_for": "roast", "link": 4.953813959885937}, {"item": "crib", "stands_for": "roast", "link": 4.384398804696108}, {"item": "bib", "stands_for": "roast", "link": 4.929025976121166}]}], "views": ["as mined, in the new rows", "grouped by date, in the new rows", "sliced by date, in the new rows", "grouped by customer, in the new rows", "sliced by customer, in the new rows", "sales without returns, in the new rows", "sales without returns, grouped by date, in the new rows", "sales without returns, grouped by customer, in the new rows", "sliced by date:month, in the new rows", "as mined, with earlier releases", "grouped by date, with earlier releases", "sliced by date, with earlier releases", "grouped by customer, with earlier releases", "sliced by customer, with earlier releases", "sales without returns, with earlier releases", "sales without returns, grouped by date, with earlier releases", "sales without returns, grouped by customer, with earlier releases", "sliced by date:month, with earlier releases"], "rules": [], "exposing_columns": [], "not_checked": ["What a recipient knows from other sources, or from releases that this one is not based on.", "What totals show, such as two products that were launched in the same month.", "Views that combine columns, unless declared, and slices under their `min_transactions`."]}, "pooling": [], "columns_left_out": [], "notes": ["0 of 280 transactions were released before and are sent the same again. The rules hidden then stay hidden."], "hider_details": {"parts": 2, "rounds": 1}, "timings": {"selecting": 3.555, "mining": 0.0, "hiding": 2.919, "writing": 0.211, "verifying": 2.342, "stitching": 0.208, "measuring": 0.056, "auditing": 0.072}}', 161661, 'rcp_bf661caefb021ac94c984acb', 1, 'cat_428ba11af661ee7b7f315bf0', 'key_f840afda923f2285f35fe042', NULL, NULL, 1798899159.135529, '{"releases": ["job_ceeacf6fbcc79fdba45e1358"], "unreleased": [], "unrelated": [], "stands_alone": true}', true, 2, NULL, 0, 0, false);
INSERT INTO public.jobs VALUES ('job_9ace881e7c158d4e61741f84', 'own_7eead3d246e7c03d1253bad3', 1798899159.675226, 'ds_d50cd0e20da0a64dd2c793d9', 'job_2ff988ec366dea99a0c74420', 'pol_85bd817b04e8d67fc82499ef', 'job_a17dee3bc6a2539d9d6a85d7', 'preview', 'succeeded', NULL, 1, 1, 7280591408544146510, 1798899192.190721, 1798899159.750283, 1798899162.360667, '{"sensitive": [{"antecedent": ["crib"], "consequent": ["roast"]}], "keep_columns": "all"}', '{"rules": null, "least_edits": 6, "unavoidable": null, "selected": 1, "products": 0}', NULL, NULL, '["report"]', '{"grid": [], "rules": null, "selected": [{"antecedent": ["crib"], "consequent": ["roast"], "measures": {"count": 6, "support": 0.04285714285714286, "confidence": 0.5, "lift": 4.666666666666667}, "visible": true, "least_edits": 0}], "products": [], "partners": [{"item": "roast", "partners": [{"item": "wipes", "link": 3.5446207751567744}, {"item": "crib", "link": 3.14193237886533}]}, {"item": "crib", "partners": [{"item": "wipes", "link": 4.918127183567538}, {"item": "roast", "link": 3.6588585231723707}]}], "unmatched": [], "descriptions": {"crib": "Other", "roast": "Own", "wipes": "Other"}, "sent_before": 140, "repeated_edits": 6, "least_edits": 6, "unavoidable": null, "unavoidable_rules": []}', 0, 'rcp_db3da74433a76423d8ed20fd', 1, 'cat_428ba11af661ee7b7f315bf0', 'key_f840afda923f2285f35fe042', NULL, NULL, NULL, NULL, true, 1, NULL, 0, 0, false);
INSERT INTO public.jobs VALUES ('job_d9dae672e7c16b6a7d91c39b', 'own_7eead3d246e7c03d1253bad3', 1798899163.69109, 'ds_d50cd0e20da0a64dd2c793d9', 'job_2ff988ec366dea99a0c74420', 'pol_85bd817b04e8d67fc82499ef', 'job_a17dee3bc6a2539d9d6a85d7', 'compare', 'succeeded', NULL, 1, 1, 6420532720587375795, 1798899196.251232, 1798899163.763595, 1798899166.585389, '{"sensitive": [{"antecedent": ["crib"], "consequent": ["roast"]}], "keep_columns": "all"}', '{"best": "balanced", "hiders": 1}', NULL, NULL, '["report"]', '{"input_sha256": "10e35a74a68854ffaa51eec1a0fe36949ae1272ca30a8e41b44c9de02e76a6ab", "spec": {"miner": "matrix-apriori", "max_itemsets": 5000000, "max_rules": 5000000, "sensitive": [{"both_ways": false, "antecedent": ["crib"], "consequent": ["roast"]}], "margin": 0.1, "protect": [], "rows": {}, "keep_columns": "all", "views": [], "accept_exposure": [], "hiders": ["balanced"], "options": {}, "seed": 2050223549106800, "based_on": "job_a17dee3bc6a2539d9d6a85d7"}, "ranking": [{"hider": "balanced", "verified": true, "code": null, "message": null, "counts": {"rules": 67, "surviving": 0, "lost": 1, "unavoidable": 1, "ghost": 0, "damage": 0, "removed": 0, "added": 0, "moved": 6}, "metrics": {"hiding_failure": 0.0, "misses_cost": 0.015151515151515152, "artifactual_patterns": 0.0, "dissimilarity": 0.0, "cell_distortion": 0.0192, "side_effect_factor": 0.015151515151515152, "recovery_factor": 0.0, "accuracy": 0.9142857142857143, "completeness": 0.9848484848484849, "true_positive_privacy_rate": 0.5}, "secrecy": "unlinked", "invents_data": false, "edits_show": false, "still_linked": 0, "partners_found": null, "headline": "Unlinked. An analyst cannot tell the secret rule from chance.", "sales": {"lines": {"total": 625.0, "moved": 6.0, "removed": 0.0}, "units": {"total": 1335.0, "moved": 7.0, "removed": 0.0}, "money": null}, "edits": 12, "seconds": 0.493, "notes": ["140 of 140 transactions were released before and are sent the same again. The rules hidden then stay hidden."]}]}', 0, 'rcp_db3da74433a76423d8ed20fd', 1, 'cat_428ba11af661ee7b7f315bf0', 'key_f840afda923f2285f35fe042', NULL, NULL, NULL, NULL, true, 1, NULL, 0, 0, false);
INSERT INTO public.jobs VALUES ('job_5cfbc6067622f4f971332af2', 'own_7eead3d246e7c03d1253bad3', 1798899162.575102, 'ds_d50cd0e20da0a64dd2c793d9', 'job_2ff988ec366dea99a0c74420', 'pol_85bd817b04e8d67fc82499ef', NULL, 'audit', 'succeeded', NULL, 1, 1, 9097971296248297313, 1798899193.3255, 1798899162.624862, 1798899163.515217, '{"sensitive": [{"antecedent": ["crib"], "consequent": ["roast"]}], "keep_columns": "all"}', '{"passed": false, "still_linked": 1}', NULL, NULL, '["report"]', '{"passed": false, "headline": "An analyst can still tell the secret rule from chance.", "links": [{"kind": "rule", "antecedent": ["crib"], "consequent": ["roast"], "link_before": null, "link_after": 3.7807367524721482, "linked": true, "linked_in": ["as mined", "sliced by date:month"], "below_chance": false, "partners_of": ["roast"], "among": [], "ranked": 63, "secret_partner": {"item": "crib", "link_before": null, "link_after": 3.7807367524721482, "rank_before": null, "rank_after": 2}, "best_partners": [{"item": "wipes", "link_before": null, "link_after": 3.5446207751567744, "rank_before": null, "rank_after": 1}, {"item": "crib", "link_before": null, "link_after": 3.14193237886533, "rank_before": null, "rank_after": 2}, {"item": "bib", "link_before": null, "link_after": 2.9956262712326707, "rank_before": null, "rank_after": 3}, {"item": "rattle", "link_before": null, "link_after": 1.6156746108570803, "rank_before": null, "rank_after": 4}, {"item": "item18", "link_before": null, "link_after": 1.2607459807049355, "rank_before": null, "rank_after": 5}, {"item": "item03", "link_before": null, "link_after": 0.8600008583069767, "rank_before": null, "rank_after": 6}, {"item": "item13", "link_before": null, "link_after": 0.8427433451084115, "rank_before": null, "rank_after": 7}, {"item": "item10", "link_before": null, "link_after": 0.4654301665213879, "rank_before": null, "rank_after": 8}], "partners_found": null, "stand_ins": [{"item": "wipes", "stands_for": "crib", "link": 3.9023207441825845}, {"item": "wipes", "stands_for": "roast", "link": 5.254199266218963}]}], "views": ["as mined", "grouped by date", "sliced by date", "grouped by customer", "sliced by customer", "sales without returns", "sales without returns, grouped by date", "sales without returns, grouped by customer", "sliced by date:month"], "rules": [{"antecedent": ["crib"], "consequent": ["roast"], "measures": {"count": 6, "support": 0.04285714285714286, "confidence": 0.5, "lift": 4.666666666666667}, "visible": true, "hidden": false, "returns": null, "reverse_visible": true, "more_specific_rules": 0, "more_specific_examples": [], "views": [{"view": "as mined", "columns": [], "required": true, "verdict": "linked", "count": 6, "transactions": 140, "confidence": 0.5, "visible_in": []}, {"view": "grouped by date", "columns": ["date"], "required": false, "verdict": "hidden", "count": 6, "transactions": 28, "confidence": 0.6, "visible_in": []}, {"view": "sliced by date", "columns": ["date"], "required": false, "verdict": "not_applicable", "count": 0, "transactions": 0, "confidence": 0.0, "visible_in": []}, {"view": "grouped by customer", "columns": ["customer"], "required": false, "verdict": "hidden", "count": 6, "transactions": 103, "confidence": 0.5, "visible_in": []}, {"view": "sliced by customer", "columns": ["customer"], "required": false, "verdict": "not_applicable", "count": 0, "transactions": 0, "confidence": 0.0, "visible_in": []}, {"view": "sales without returns", "columns": ["quantity"], "required": false, "verdict": "hidden", "count": 5, "transactions": 132, "confidence": 0.45454545454545453, "visible_in": []}, {"view": "sales without returns, grouped by date", "columns": ["date", "quantity"], "required": false, "verdict": "hidden", "count": 5, "transactions": 28, "confidence": 0.5555555555555556, "visible_in": []}, {"view": "sales without returns, grouped by customer", "columns": ["customer", "quantity"], "required": false, "verdict": "hidden", "count": 5, "transactions": 98, "confidence": 0.45454545454545453, "visible_in": []}, {"view": "sliced by date:month", "columns": ["date:month"], "required": false, "verdict": "linked", "count": 6, "transactions": 140, "confidence": 0.5, "visible_in": ["2025-02"]}]}], "exposing_columns": ["date"], "not_checked": ["What a recipient knows from other sources, or from releases that this one is not based on.", "What totals show, such as two products that were launched in the same month.", "Views that combine columns, unless declared, and slices under their `min_transactions`."]}', 0, NULL, 1, 'cat_428ba11af661ee7b7f315bf0', 'key_f840afda923f2285f35fe042', NULL, NULL, NULL, NULL, true, 1, NULL, 0, 0, false);
INSERT INTO public.links VALUES ('link_02d49ac1596d5baddf2750dd', 'own_7eead3d246e7c03d1253bad3', 1798899159.299308, 'job_32b4547feb6e9d52ff143e3f', '0a4ca979b35962fe89139d3eab75f43a6aad72af7f226ccb843bb25d502c5df0', 7258118400, 0);
INSERT INTO public.owners VALUES ('own_7eead3d246e7c03d1253bad3', 'local', 1798899118.822369, 1798899163.745687);
INSERT INTO public.policies VALUES ('pol_85bd817b04e8d67fc82499ef', 'own_7eead3d246e7c03d1253bad3', 1798899130.366624, 'Whole', '{"sensitive": [{"antecedent": ["crib"], "consequent": ["roast"]}], "keep_columns": "all"}', 1798899130.366624, 1);
INSERT INTO public.policies VALUES ('pol_81f6c65d5b0c239f2d51e242', 'own_7eead3d246e7c03d1253bad3', 1798899136.728904, 'Parts', '{"sensitive": [{"products": {"brand": "Own"}}], "keep_columns": "all"}', 1798899136.728904, 1);
INSERT INTO public.policy_versions VALUES ('pol_85bd817b04e8d67fc82499ef', 1, '{"sensitive": [{"antecedent": ["crib"], "consequent": ["roast"]}], "keep_columns": "all"}', 1798899130.369372, 'key_f840afda923f2285f35fe042');
INSERT INTO public.policy_versions VALUES ('pol_81f6c65d5b0c239f2d51e242', 1, '{"sensitive": [{"products": {"brand": "Own"}}], "keep_columns": "all"}', 1798899136.734964, 'key_f840afda923f2285f35fe042');
INSERT INTO public.products VALUES (5960900043070267809, 0, 'roast', 'Own', 'roast own');
INSERT INTO public.products VALUES (5960900043070267809, 1, 'bib', 'Other', 'bib other');
INSERT INTO public.products VALUES (5960900043070267809, 2, 'crib', 'Other', 'crib other');
INSERT INTO public.products VALUES (5960900043070267809, 3, 'rattle', 'Other', 'rattle other');
INSERT INTO public.products VALUES (5960900043070267809, 4, 'wipes', 'Other', 'wipes other');
INSERT INTO public.products VALUES (5960900043070267809, 5, 'item00', 'Other', 'item00 other');
INSERT INTO public.products VALUES (5960900043070267809, 6, 'item01', 'Other', 'item01 other');
INSERT INTO public.products VALUES (5960900043070267809, 7, 'item02', 'Other', 'item02 other');
INSERT INTO public.products VALUES (5960900043070267809, 8, 'item03', 'Other', 'item03 other');
INSERT INTO public.products VALUES (5960900043070267809, 9, 'item04', 'Other', 'item04 other');
INSERT INTO public.products VALUES (5960900043070267809, 10, 'item05', 'Other', 'item05 other');
INSERT INTO public.products VALUES (5960900043070267809, 11, 'item06', 'Other', 'item06 other');
INSERT INTO public.products VALUES (5960900043070267809, 12, 'item07', 'Other', 'item07 other');
INSERT INTO public.products VALUES (5960900043070267809, 13, 'item08', 'Other', 'item08 other');
INSERT INTO public.products VALUES (5960900043070267809, 14, 'item09', 'Other', 'item09 other');
INSERT INTO public.products VALUES (5960900043070267809, 15, 'item10', 'Other', 'item10 other');
INSERT INTO public.products VALUES (5960900043070267809, 16, 'item11', 'Other', 'item11 other');
INSERT INTO public.products VALUES (5960900043070267809, 17, 'item12', 'Other', 'item12 other');
INSERT INTO public.products VALUES (5960900043070267809, 18, 'item13', 'Other', 'item13 other');
INSERT INTO public.products VALUES (5960900043070267809, 19, 'item14', 'Other', 'item14 other');
INSERT INTO public.products VALUES (5960900043070267809, 20, 'item15', 'Other', 'item15 other');
INSERT INTO public.products VALUES (5960900043070267809, 21, 'item16', 'Other', 'item16 other');
INSERT INTO public.products VALUES (5960900043070267809, 22, 'item17', 'Other', 'item17 other');
INSERT INTO public.products VALUES (5960900043070267809, 23, 'item18', 'Other', 'item18 other');
INSERT INTO public.products VALUES (5960900043070267809, 24, 'item19', 'Other', 'item19 other');
INSERT INTO public.products VALUES (5960900043070267809, 25, 'item20', 'Other', 'item20 other');
INSERT INTO public.products VALUES (5960900043070267809, 26, 'item21', 'Other', 'item21 other');
INSERT INTO public.products VALUES (5960900043070267809, 27, 'item22', 'Other', 'item22 other');
INSERT INTO public.products VALUES (5960900043070267809, 28, 'item23', 'Other', 'item23 other');
INSERT INTO public.products VALUES (5960900043070267809, 29, 'item24', 'Other', 'item24 other');
INSERT INTO public.products VALUES (5960900043070267809, 30, 'item25', 'Other', 'item25 other');
INSERT INTO public.products VALUES (5960900043070267809, 31, 'item26', 'Other', 'item26 other');
INSERT INTO public.products VALUES (5960900043070267809, 32, 'item27', 'Other', 'item27 other');
INSERT INTO public.products VALUES (5960900043070267809, 33, 'item28', 'Other', 'item28 other');
INSERT INTO public.products VALUES (5960900043070267809, 34, 'item29', 'Other', 'item29 other');
INSERT INTO public.products VALUES (5960900043070267809, 35, 'item30', 'Other', 'item30 other');
INSERT INTO public.products VALUES (5960900043070267809, 36, 'item31', 'Other', 'item31 other');
INSERT INTO public.products VALUES (5960900043070267809, 37, 'item32', 'Other', 'item32 other');
INSERT INTO public.products VALUES (5960900043070267809, 38, 'item33', 'Other', 'item33 other');
INSERT INTO public.products VALUES (5960900043070267809, 39, 'item34', 'Other', 'item34 other');
INSERT INTO public.products VALUES (5960900043070267809, 40, 'item35', 'Other', 'item35 other');
INSERT INTO public.products VALUES (5960900043070267809, 41, 'item36', 'Other', 'item36 other');
INSERT INTO public.products VALUES (5960900043070267809, 42, 'item37', 'Other', 'item37 other');
INSERT INTO public.products VALUES (5960900043070267809, 43, 'item38', 'Other', 'item38 other');
INSERT INTO public.products VALUES (5960900043070267809, 44, 'item39', 'Other', 'item39 other');
INSERT INTO public.products VALUES (5960900043070267809, 45, 'item40', 'Other', 'item40 other');
INSERT INTO public.products VALUES (5960900043070267809, 46, 'item41', 'Other', 'item41 other');
INSERT INTO public.products VALUES (5960900043070267809, 47, 'item42', 'Other', 'item42 other');
INSERT INTO public.products VALUES (5960900043070267809, 48, 'item43', 'Other', 'item43 other');
INSERT INTO public.products VALUES (5960900043070267809, 49, 'item44', 'Other', 'item44 other');
INSERT INTO public.products VALUES (5960900043070267809, 50, 'item45', 'Other', 'item45 other');
INSERT INTO public.products VALUES (5960900043070267809, 51, 'item46', 'Other', 'item46 other');
INSERT INTO public.products VALUES (5960900043070267809, 52, 'item47', 'Other', 'item47 other');
INSERT INTO public.products VALUES (5960900043070267809, 53, 'item48', 'Other', 'item48 other');
INSERT INTO public.products VALUES (5960900043070267809, 54, 'item49', 'Other', 'item49 other');
INSERT INTO public.products VALUES (5960900043070267809, 55, 'item50', 'Other', 'item50 other');
INSERT INTO public.products VALUES (5960900043070267809, 56, 'item51', 'Other', 'item51 other');
INSERT INTO public.products VALUES (5960900043070267809, 57, 'item52', 'Other', 'item52 other');
INSERT INTO public.products VALUES (5960900043070267809, 58, 'item53', 'Other', 'item53 other');
INSERT INTO public.products VALUES (5960900043070267809, 59, 'item54', 'Other', 'item54 other');
INSERT INTO public.products VALUES (5960900043070267809, 60, 'item55', 'Other', 'item55 other');
INSERT INTO public.products VALUES (5960900043070267809, 61, 'item56', 'Other', 'item56 other');
INSERT INTO public.products VALUES (5960900043070267809, 62, 'item57', 'Other', 'item57 other');
INSERT INTO public.products VALUES (5960900043070267809, 63, 'item58', 'Other', 'item58 other');
INSERT INTO public.products VALUES (5960900043070267809, 64, 'item59', 'Other', 'item59 other');
INSERT INTO public.recipients VALUES ('rcp_db3da74433a76423d8ed20fd', 'own_7eead3d246e7c03d1253bad3', 1798899130.408438, 'Whole', 'pol_85bd817b04e8d67fc82499ef', false);
INSERT INTO public.recipients VALUES ('rcp_bf661caefb021ac94c984acb', 'own_7eead3d246e7c03d1253bad3', 1798899136.769547, 'Parts', 'pol_81f6c65d5b0c239f2d51e242', false);
INSERT INTO public.releases VALUES ('job_19e2b192d19ddda576680e36', 'own_7eead3d246e7c03d1253bad3', 1798899135.022406, 'rcp_db3da74433a76423d8ed20fd', 'ds_bd8eb9cc9b439404fac87898', 'ds_bd8eb9cc9b439404fac87898', 'pol_85bd817b04e8d67fc82499ef', '1bba91e58dca7d7f66d5232dde77ab4854225a5fd0a5ce655dacf20fb2a90196', 'key_f840afda923f2285f35fe042', NULL, 1, '[]', NULL, 5540740048266977847, 29820);
INSERT INTO public.releases VALUES ('job_a17dee3bc6a2539d9d6a85d7', 'own_7eead3d246e7c03d1253bad3', 1798899136.668159, 'rcp_db3da74433a76423d8ed20fd', 'ds_d50cd0e20da0a64dd2c793d9', 'ds_d50cd0e20da0a64dd2c793d9', 'pol_85bd817b04e8d67fc82499ef', 'bb2bdc6269b97758476a8ad7c3cd04f7ab964142746afda382d66142dfe91853', 'key_f840afda923f2285f35fe042', NULL, 1, '["job_19e2b192d19ddda576680e36"]', NULL, 2695949231828988397, 30298);
INSERT INTO public.releases VALUES ('job_ceeacf6fbcc79fdba45e1358', 'own_7eead3d246e7c03d1253bad3', 1798899142.388322, 'rcp_bf661caefb021ac94c984acb', 'ds_164f18d7ad696b562f14b05d', 'ds_164f18d7ad696b562f14b05d', 'pol_81f6c65d5b0c239f2d51e242', 'c11e38caade05edeeb942ee9c36cba9983d44013fe3eef6dc2e49b151ecde8b0', 'key_f840afda923f2285f35fe042', NULL, 1, '[]', NULL, 6209611245460679372, 56305);
INSERT INTO public.releases VALUES ('job_32b4547feb6e9d52ff143e3f', 'own_7eead3d246e7c03d1253bad3', 1798899159.129643, 'rcp_bf661caefb021ac94c984acb', 'ds_c0d183647fcfb8afe079518b', 'ds_c0d183647fcfb8afe079518b', 'pol_81f6c65d5b0c239f2d51e242', '0f48172c157241eca74539a7642ffb4a2e97515494c5f9bd49b9500b4069a6d2', 'key_f840afda923f2285f35fe042', NULL, 1, '["job_ceeacf6fbcc79fdba45e1358"]', NULL, 310494522633699843, 58806);
INSERT INTO public.sign_ins VALUES ('signin_a00e93bd05be06188d730209', 'own_7eead3d246e7c03d1253bad3', 1798899118.879775, '3a6c5d29eccbc22cc9d58d88fa7c2725373f745161bd0820ccde66d6202e1b50');
ALTER TABLE ONLY public.alembic_version
    ADD CONSTRAINT alembic_version_pkc PRIMARY KEY (version_num);
ALTER TABLE ONLY public.api_keys
    ADD CONSTRAINT api_keys_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.api_keys
    ADD CONSTRAINT api_keys_sha256_key UNIQUE (sha256);
ALTER TABLE ONLY public.bundles
    ADD CONSTRAINT bundles_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.datasets
    ADD CONSTRAINT datasets_bundle_key UNIQUE (bundle);
ALTER TABLE ONLY public.datasets
    ADD CONSTRAINT datasets_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.deliveries
    ADD CONSTRAINT deliveries_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.drafts
    ADD CONSTRAINT drafts_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.edits
    ADD CONSTRAINT edits_pkey PRIMARY KEY (bundle, "position");
ALTER TABLE ONLY public.events
    ADD CONSTRAINT events_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.files
    ADD CONSTRAINT files_pkey PRIMARY KEY (bundle, name);
ALTER TABLE ONLY public.folders
    ADD CONSTRAINT folders_bundle_key UNIQUE (bundle);
ALTER TABLE ONLY public.folders
    ADD CONSTRAINT folders_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.items
    ADD CONSTRAINT items_pkey PRIMARY KEY (bundle, "position");
ALTER TABLE ONLY public.jobs
    ADD CONSTRAINT jobs_bundle_key UNIQUE (bundle);
ALTER TABLE ONLY public.jobs
    ADD CONSTRAINT jobs_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.links
    ADD CONSTRAINT links_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.links
    ADD CONSTRAINT links_sha256_key UNIQUE (sha256);
ALTER TABLE ONLY public.owners
    ADD CONSTRAINT owners_name_key UNIQUE (name);
ALTER TABLE ONLY public.owners
    ADD CONSTRAINT owners_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.policies
    ADD CONSTRAINT policies_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.policy_versions
    ADD CONSTRAINT policy_versions_pkey PRIMARY KEY (policy_id, version);
ALTER TABLE ONLY public.products
    ADD CONSTRAINT products_pkey PRIMARY KEY (bundle, "position");
ALTER TABLE ONLY public.receipts
    ADD CONSTRAINT receipts_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.recipients
    ADD CONSTRAINT recipients_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.releases
    ADD CONSTRAINT releases_bundle_key UNIQUE (bundle);
ALTER TABLE ONLY public.releases
    ADD CONSTRAINT releases_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.rules
    ADD CONSTRAINT rules_pkey PRIMARY KEY (bundle, "position");
ALTER TABLE ONLY public.sign_ins
    ADD CONSTRAINT sign_ins_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.sign_ins
    ADD CONSTRAINT sign_ins_sha256_key UNIQUE (sha256);
ALTER TABLE ONLY public.tasks
    ADD CONSTRAINT tasks_pkey PRIMARY KEY (batch, number);
ALTER TABLE ONLY public.webhooks
    ADD CONSTRAINT webhooks_pkey PRIMARY KEY (id);
CREATE INDEX ix_api_keys_owner_id_created_at ON public.api_keys USING btree (owner_id, created_at);
CREATE INDEX ix_datasets_first_reading_id ON public.datasets USING btree (first_reading_id);
CREATE INDEX ix_datasets_owner_id_created_at ON public.datasets USING btree (owner_id, created_at);
CREATE INDEX ix_datasets_parent_id ON public.datasets USING btree (parent_id);
CREATE INDEX ix_deliveries_due_at ON public.deliveries USING btree (due_at);
CREATE INDEX ix_deliveries_webhook_id ON public.deliveries USING btree (webhook_id);
CREATE INDEX ix_events_owner_id_created_at ON public.events USING btree (owner_id, created_at);
CREATE INDEX ix_folders_owner_id_created_at ON public.folders USING btree (owner_id, created_at);
CREATE INDEX ix_jobs_after_id ON public.jobs USING btree (after_id);
CREATE INDEX ix_jobs_dataset_id_kind ON public.jobs USING btree (dataset_id, kind);
CREATE INDEX ix_jobs_owner_id_created_at ON public.jobs USING btree (owner_id, created_at);
CREATE INDEX ix_jobs_parts_bundle ON public.jobs USING btree (parts_bundle);
CREATE INDEX ix_jobs_status_due_at ON public.jobs USING btree (status, due_at);
CREATE INDEX ix_links_job_id ON public.links USING btree (job_id);
CREATE INDEX ix_policies_owner_id_created_at ON public.policies USING btree (owner_id, created_at);
CREATE INDEX ix_receipts_created_at ON public.receipts USING btree (created_at);
CREATE UNIQUE INDEX ix_recipients_owner_id_name ON public.recipients USING btree (owner_id, name);
CREATE INDEX ix_releases_owner_id_created_at ON public.releases USING btree (owner_id, created_at);
CREATE INDEX ix_releases_recipient_id ON public.releases USING btree (recipient_id);
CREATE INDEX ix_tasks_bundle_step ON public.tasks USING btree (bundle, step);
CREATE INDEX ix_tasks_status_attempt ON public.tasks USING btree (status, attempt);
CREATE INDEX ix_webhooks_owner_id_created_at ON public.webhooks USING btree (owner_id, created_at);
ALTER TABLE ONLY public.api_keys
    ADD CONSTRAINT api_keys_owner_id_fkey FOREIGN KEY (owner_id) REFERENCES public.owners(id);
ALTER TABLE ONLY public.datasets
    ADD CONSTRAINT datasets_bundle_fkey FOREIGN KEY (bundle) REFERENCES public.bundles(id);
ALTER TABLE ONLY public.datasets
    ADD CONSTRAINT datasets_owner_id_fkey FOREIGN KEY (owner_id) REFERENCES public.owners(id);
ALTER TABLE ONLY public.datasets
    ADD CONSTRAINT datasets_parent_id_fkey FOREIGN KEY (parent_id) REFERENCES public.datasets(id) ON DELETE SET NULL;
ALTER TABLE ONLY public.deliveries
    ADD CONSTRAINT deliveries_webhook_id_fkey FOREIGN KEY (webhook_id) REFERENCES public.webhooks(id) ON DELETE CASCADE;
ALTER TABLE ONLY public.drafts
    ADD CONSTRAINT drafts_owner_id_fkey FOREIGN KEY (owner_id) REFERENCES public.owners(id);
ALTER TABLE ONLY public.events
    ADD CONSTRAINT events_owner_id_fkey FOREIGN KEY (owner_id) REFERENCES public.owners(id);
ALTER TABLE ONLY public.files
    ADD CONSTRAINT files_bundle_fkey FOREIGN KEY (bundle) REFERENCES public.bundles(id) ON DELETE CASCADE;
ALTER TABLE ONLY public.folders
    ADD CONSTRAINT folders_bundle_fkey FOREIGN KEY (bundle) REFERENCES public.bundles(id);
ALTER TABLE ONLY public.folders
    ADD CONSTRAINT folders_owner_id_fkey FOREIGN KEY (owner_id) REFERENCES public.owners(id);
ALTER TABLE ONLY public.jobs
    ADD CONSTRAINT jobs_after_id_fkey FOREIGN KEY (after_id) REFERENCES public.jobs(id) ON DELETE SET NULL;
ALTER TABLE ONLY public.jobs
    ADD CONSTRAINT jobs_bundle_fkey FOREIGN KEY (bundle) REFERENCES public.bundles(id);
ALTER TABLE ONLY public.jobs
    ADD CONSTRAINT jobs_dataset_id_fkey FOREIGN KEY (dataset_id) REFERENCES public.datasets(id) ON DELETE CASCADE;
ALTER TABLE ONLY public.jobs
    ADD CONSTRAINT jobs_owner_id_fkey FOREIGN KEY (owner_id) REFERENCES public.owners(id);
ALTER TABLE ONLY public.jobs
    ADD CONSTRAINT jobs_parts_bundle_fkey FOREIGN KEY (parts_bundle) REFERENCES public.bundles(id);
ALTER TABLE ONLY public.links
    ADD CONSTRAINT links_job_id_fkey FOREIGN KEY (job_id) REFERENCES public.jobs(id) ON DELETE CASCADE;
ALTER TABLE ONLY public.links
    ADD CONSTRAINT links_owner_id_fkey FOREIGN KEY (owner_id) REFERENCES public.owners(id);
ALTER TABLE ONLY public.policies
    ADD CONSTRAINT policies_owner_id_fkey FOREIGN KEY (owner_id) REFERENCES public.owners(id);
ALTER TABLE ONLY public.policy_versions
    ADD CONSTRAINT policy_versions_policy_id_fkey FOREIGN KEY (policy_id) REFERENCES public.policies(id) ON DELETE CASCADE;
ALTER TABLE ONLY public.receipts
    ADD CONSTRAINT receipts_owner_id_fkey FOREIGN KEY (owner_id) REFERENCES public.owners(id);
ALTER TABLE ONLY public.recipients
    ADD CONSTRAINT recipients_owner_id_fkey FOREIGN KEY (owner_id) REFERENCES public.owners(id);
ALTER TABLE ONLY public.releases
    ADD CONSTRAINT releases_bundle_fkey FOREIGN KEY (bundle) REFERENCES public.bundles(id);
ALTER TABLE ONLY public.releases
    ADD CONSTRAINT releases_owner_id_fkey FOREIGN KEY (owner_id) REFERENCES public.owners(id);
ALTER TABLE ONLY public.releases
    ADD CONSTRAINT releases_recipient_id_fkey FOREIGN KEY (recipient_id) REFERENCES public.recipients(id) ON DELETE CASCADE;
ALTER TABLE ONLY public.sign_ins
    ADD CONSTRAINT sign_ins_owner_id_fkey FOREIGN KEY (owner_id) REFERENCES public.owners(id);
ALTER TABLE ONLY public.tasks
    ADD CONSTRAINT tasks_bundle_fkey FOREIGN KEY (bundle) REFERENCES public.bundles(id) ON DELETE CASCADE;
ALTER TABLE ONLY public.webhooks
    ADD CONSTRAINT webhooks_owner_id_fkey FOREIGN KEY (owner_id) REFERENCES public.owners(id);
