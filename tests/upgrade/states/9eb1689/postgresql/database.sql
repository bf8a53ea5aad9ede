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
    revoked_at double precision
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
    size bigint NOT NULL
);
CREATE TABLE public.deliveries (
    id text NOT NULL,
    webhook_id text NOT NULL,
    message json NOT NULL,
    attempts integer NOT NULL,
    due_at double precision NOT NULL
);
CREATE TABLE public.edits (
    bundle bigint NOT NULL,
    "position" integer NOT NULL,
    transaction integer NOT NULL,
    key text,
    action text NOT NULL,
    item text NOT NULL
);
CREATE TABLE public.events (
    id text NOT NULL,
    owner_id text NOT NULL,
    created_at double precision NOT NULL,
    action text NOT NULL,
    target text NOT NULL,
    actor text NOT NULL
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
    updated_at double precision NOT NULL
);
CREATE TABLE public.receipts (
    id text NOT NULL,
    owner_id text NOT NULL,
    created_at double precision NOT NULL,
    fingerprint text NOT NULL,
    made_id text NOT NULL,
    nonce text NOT NULL
);
CREATE TABLE public.releases (
    id text NOT NULL,
    owner_id text NOT NULL,
    created_at double precision NOT NULL,
    dataset_id text NOT NULL,
    lineage text NOT NULL,
    policy_id text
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
    conviction double precision NOT NULL
);
CREATE TABLE public.sign_ins (
    id text NOT NULL,
    owner_id text NOT NULL,
    created_at double precision NOT NULL,
    sha256 text NOT NULL
);
CREATE TABLE public.webhooks (
    id text NOT NULL,
    owner_id text NOT NULL,
    created_at double precision NOT NULL,
    url text NOT NULL,
    secret text NOT NULL,
    last_outcome text
);
INSERT INTO public.alembic_version VALUES ('0001');
INSERT INTO public.api_keys VALUES ('key_a08bfc6e10b90cd68390fbe3', 'own_8b176f5b20243f2e500118a1', 1798714920.453643, 'first key', '5e7d5da6e7548528ba8417776c1f9bc44d7bc21e08a1be61294af947a227af66', '["read", "write", "download", "delete", "admin"]', NULL);
INSERT INTO public.api_keys VALUES ('key_5e2bbe710cee84265892caa6', 'own_8b176f5b20243f2e500118a1', 1798714925.195593, 'reading', '62be14acdf714641c13b3344932a4c2ef40acbc121314c66a0b3fcb1a9981b1f', '["read"]', NULL);
INSERT INTO public.api_keys VALUES ('key_ce1a4d9c0cdfd327d54c197c', 'own_8b176f5b20243f2e500118a1', 1798714925.202678, 'revoked', '0dd6dd0941b5b70a3998dba2d049063e016367e9ecc0688542dd9298f2781506', '["read"]', 1798714925.210211);
INSERT INTO public.bundles VALUES (6449083318825216497, 0);
INSERT INTO public.bundles VALUES (3796829143495058838, 0);
INSERT INTO public.bundles VALUES (1330427065419251280, 0);
INSERT INTO public.bundles VALUES (7493547135425445117, 0);
INSERT INTO public.bundles VALUES (6010315115205176448, 0);
INSERT INTO public.bundles VALUES (1007368030892979916, 0);
INSERT INTO public.bundles VALUES (9070537234223940502, 0);
INSERT INTO public.bundles VALUES (8426704846222139166, 0);
INSERT INTO public.bundles VALUES (1274092674853377175, 0);
INSERT INTO public.bundles VALUES (7620766342601898817, 0);
INSERT INTO public.bundles VALUES (4826431601057830463, 0);
INSERT INTO public.bundles VALUES (7022543837103293075, 0);
INSERT INTO public.bundles VALUES (897585560794338534, 0);
INSERT INTO public.bundles VALUES (4713040074539863225, 0);
INSERT INTO public.bundles VALUES (1635937998268210228, 0);
INSERT INTO public.bundles VALUES (6016755691687526757, 0);
INSERT INTO public.bundles VALUES (5424403029161735755, 0);
INSERT INTO public.bundles VALUES (3248650764484710018, 0);
INSERT INTO public.datasets VALUES ('ds_9073dbe41db38ef19506de03', 'own_8b176f5b20243f2e500118a1', 1798714920.641903, NULL, NULL, 'orders.csv', 6449083318825216497, '{"key": "6449083318825216497/upload", "size": 2944, "sha256": "9595fc04bcedff8651125bcbc1d40a922b7192abbc49549d39ee7b4ab4fd5645", "media_type": "application/octet-stream", "extension": ""}', 2944);
INSERT INTO public.datasets VALUES ('ds_1af440ded065053bb83f261f', 'own_8b176f5b20243f2e500118a1', 1798714924.826776, 'ds_9073dbe41db38ef19506de03', 'ds_9073dbe41db38ef19506de03', 'orders.csv', 7493547135425445117, '{"key": "7493547135425445117/upload", "size": 2856, "sha256": "dcbbce5680890ecff1dbb18bd4e2268bd786f01e6729547d50b75fc333d4a03c", "media_type": "application/octet-stream", "extension": ""}', 2856);
INSERT INTO public.datasets VALUES ('ds_db9a161f09417e11f35882dd', 'own_8b176f5b20243f2e500118a1', 1798714926.193342, NULL, NULL, 'noisy.csv', 1635937998268210228, '{"key": "1635937998268210228/upload", "size": 1217, "sha256": "3b37c487d3d7fa155f94c0bd661b1a46e6c7cab131237324129bf697a1e80aa6", "media_type": "application/octet-stream", "extension": ""}', 1217);
INSERT INTO public.datasets VALUES ('ds_96d4e4361f193f1419e097d3', 'own_8b176f5b20243f2e500118a1', 1798714926.668068, NULL, NULL, 'takings.csv', 3248650764484710018, '{"key": "3248650764484710018/upload", "size": 15, "sha256": "f827e9cd96fd14b061474e1384c8c3894af6b94a4e9f5f4f8131aa9beba65551", "media_type": "application/octet-stream", "extension": ""}', 15);
INSERT INTO public.edits VALUES (1330427065419251280, 0, 6, 'jan-05', 'remove', 'coffee');
INSERT INTO public.edits VALUES (1330427065419251280, 1, 10, 'jan-09', 'remove', 'coffee');
INSERT INTO public.edits VALUES (1330427065419251280, 2, 23, 'jan-22', 'remove', 'coffee');
INSERT INTO public.edits VALUES (1330427065419251280, 3, 26, 'jan-25', 'remove', 'nappies');
INSERT INTO public.edits VALUES (1330427065419251280, 4, 31, 'jan-30', 'remove', 'coffee');
INSERT INTO public.edits VALUES (1330427065419251280, 5, 35, 'jan-34', 'remove', 'coffee');
INSERT INTO public.edits VALUES (1330427065419251280, 6, 51, 'jan-50', 'remove', 'coffee');
INSERT INTO public.edits VALUES (1330427065419251280, 7, 54, 'jan-53', 'remove', 'coffee');
INSERT INTO public.edits VALUES (1330427065419251280, 8, 58, 'jan-57', 'remove', 'coffee');
INSERT INTO public.edits VALUES (1007368030892979916, 0, 6, 'jan-05', 'remove', 'coffee');
INSERT INTO public.edits VALUES (1007368030892979916, 1, 10, 'jan-09', 'remove', 'coffee');
INSERT INTO public.edits VALUES (1007368030892979916, 2, 23, 'jan-22', 'remove', 'coffee');
INSERT INTO public.edits VALUES (1007368030892979916, 3, 26, 'jan-25', 'remove', 'nappies');
INSERT INTO public.edits VALUES (1007368030892979916, 4, 31, 'jan-30', 'remove', 'coffee');
INSERT INTO public.edits VALUES (1007368030892979916, 5, 35, 'jan-34', 'remove', 'coffee');
INSERT INTO public.edits VALUES (1007368030892979916, 6, 51, 'jan-50', 'remove', 'coffee');
INSERT INTO public.edits VALUES (1007368030892979916, 7, 54, 'jan-53', 'remove', 'coffee');
INSERT INTO public.edits VALUES (1007368030892979916, 8, 58, 'jan-57', 'remove', 'coffee');
INSERT INTO public.edits VALUES (1007368030892979916, 9, 61, 'feb-00', 'remove', 'coffee');
INSERT INTO public.edits VALUES (1007368030892979916, 10, 66, 'feb-05', 'remove', 'coffee');
INSERT INTO public.edits VALUES (1007368030892979916, 11, 74, 'feb-13', 'remove', 'coffee');
INSERT INTO public.edits VALUES (1007368030892979916, 12, 79, 'feb-18', 'remove', 'coffee');
INSERT INTO public.edits VALUES (1007368030892979916, 13, 83, 'feb-22', 'remove', 'coffee');
INSERT INTO public.edits VALUES (1007368030892979916, 14, 84, 'feb-23', 'remove', 'coffee');
INSERT INTO public.edits VALUES (1007368030892979916, 15, 86, 'feb-25', 'remove', 'coffee');
INSERT INTO public.edits VALUES (1007368030892979916, 16, 93, 'feb-32', 'remove', 'coffee');
INSERT INTO public.edits VALUES (1007368030892979916, 17, 100, 'feb-39', 'remove', 'nappies');
INSERT INTO public.edits VALUES (1007368030892979916, 18, 111, 'feb-50', 'remove', 'coffee');
INSERT INTO public.events VALUES ('evt_d9258c1d9fe151e741fc80fe', 'own_8b176f5b20243f2e500118a1', 1798714920.448176, 'key.created', 'key_a08bfc6e10b90cd68390fbe3', 'operator');
INSERT INTO public.events VALUES ('evt_c58579b7ae8e223b39b0e703', 'own_8b176f5b20243f2e500118a1', 1798714920.61345, 'policy.created', 'pol_924d3b9e147540fed3416c4d', 'key_a08bfc6e10b90cd68390fbe3');
INSERT INTO public.events VALUES ('evt_4b87875cc3d475fa60314e7e', 'own_8b176f5b20243f2e500118a1', 1798714920.64338, 'dataset.created', 'ds_9073dbe41db38ef19506de03', 'key_a08bfc6e10b90cd68390fbe3');
INSERT INTO public.events VALUES ('evt_a8e6e4e0a0b5b21133a7881f', 'own_8b176f5b20243f2e500118a1', 1798714922.734697, 'job.created', 'job_1163fb037e33d3aba9df8105', 'key_a08bfc6e10b90cd68390fbe3');
INSERT INTO public.events VALUES ('evt_a6134e8080977af21c4938d5', 'own_8b176f5b20243f2e500118a1', 1798714924.799368, 'output.downloaded', 'job_1163fb037e33d3aba9df8105', 'key_a08bfc6e10b90cd68390fbe3');
INSERT INTO public.events VALUES ('evt_e65e5abc477167d5190d43dd', 'own_8b176f5b20243f2e500118a1', 1798714924.828043, 'dataset.created', 'ds_1af440ded065053bb83f261f', 'key_a08bfc6e10b90cd68390fbe3');
INSERT INTO public.events VALUES ('evt_070a9b1636c42f2a986922a1', 'own_8b176f5b20243f2e500118a1', 1798714924.943107, 'job.created', 'job_8c685b94b8d501ea0fa396e8', 'key_a08bfc6e10b90cd68390fbe3');
INSERT INTO public.events VALUES ('evt_71e534f38dceabe0c2011ed1', 'own_8b176f5b20243f2e500118a1', 1798714925.173336, 'link.created', 'link_4b13187b39e0acfd6ec4a806', 'key_a08bfc6e10b90cd68390fbe3');
INSERT INTO public.events VALUES ('evt_162fe7962100219f3a5774bb', 'own_8b176f5b20243f2e500118a1', 1798714925.186604, 'output.downloaded', 'job_8c685b94b8d501ea0fa396e8', 'link_4b13187b39e0acfd6ec4a806');
INSERT INTO public.events VALUES ('evt_39b3cf6ae7c6cfed1407096b', 'own_8b176f5b20243f2e500118a1', 1798714925.19509, 'key.created', 'key_5e2bbe710cee84265892caa6', 'key_a08bfc6e10b90cd68390fbe3');
INSERT INTO public.events VALUES ('evt_97c9f4a3efa1b3e7015d536b', 'own_8b176f5b20243f2e500118a1', 1798714925.202197, 'key.created', 'key_ce1a4d9c0cdfd327d54c197c', 'key_a08bfc6e10b90cd68390fbe3');
INSERT INTO public.events VALUES ('evt_5cbbc1f99ab5927149f707c4', 'own_8b176f5b20243f2e500118a1', 1798714925.21102, 'key.revoked', 'key_ce1a4d9c0cdfd327d54c197c', 'key_a08bfc6e10b90cd68390fbe3');
INSERT INTO public.events VALUES ('evt_e83090db23d9bcdb5ffe3e1f', 'own_8b176f5b20243f2e500118a1', 1798714925.220254, 'job.created', 'job_8aef2a71e737a516e952fb41', 'key_a08bfc6e10b90cd68390fbe3');
INSERT INTO public.events VALUES ('evt_eb2bbbab1121abe1eb77719f', 'own_8b176f5b20243f2e500118a1', 1798714925.326723, 'job.created', 'job_74d538d93a4dbd1b1d466087', 'key_a08bfc6e10b90cd68390fbe3');
INSERT INTO public.events VALUES ('evt_148fd00193e493420870a57f', 'own_8b176f5b20243f2e500118a1', 1798714925.432748, 'job.created', 'job_1b435a1e5af46f5939cc8d5b', 'key_a08bfc6e10b90cd68390fbe3');
INSERT INTO public.events VALUES ('evt_d6a3e18d2766a0422681b737', 'own_8b176f5b20243f2e500118a1', 1798714925.542764, 'job.created', 'job_bc25fc1da11252a21cadee97', 'key_a08bfc6e10b90cd68390fbe3');
INSERT INTO public.events VALUES ('evt_91950a445d42d7447694c51f', 'own_8b176f5b20243f2e500118a1', 1798714925.651652, 'job.created', 'job_8bf1cc3558324d3fc7ea0b05', 'key_a08bfc6e10b90cd68390fbe3');
INSERT INTO public.events VALUES ('evt_f9a227e69c6e05ab476daf43', 'own_8b176f5b20243f2e500118a1', 1798714925.857183, 'job.created', 'job_02d8cbd5c7e9b09d84f94821', 'key_a08bfc6e10b90cd68390fbe3');
INSERT INTO public.events VALUES ('evt_fb369e3fe6ea939a5b7c93d7', 'own_8b176f5b20243f2e500118a1', 1798714925.963204, 'job.created', 'job_a4ea801ba0eed9db4986bc9d', 'key_a08bfc6e10b90cd68390fbe3');
INSERT INTO public.events VALUES ('evt_7e44d1420950df71387921d3', 'own_8b176f5b20243f2e500118a1', 1798714926.062805, 'job.created', 'job_4b564baf9178ccd352e68444', 'key_a08bfc6e10b90cd68390fbe3');
INSERT INTO public.events VALUES ('evt_d85388a4377904e7d79cf043', 'own_8b176f5b20243f2e500118a1', 1798714926.18106, 'output.downloaded', 'job_4b564baf9178ccd352e68444', 'key_a08bfc6e10b90cd68390fbe3');
INSERT INTO public.events VALUES ('evt_6d5a660b994d172cfcfc6643', 'own_8b176f5b20243f2e500118a1', 1798714926.194229, 'dataset.created', 'ds_db9a161f09417e11f35882dd', 'key_a08bfc6e10b90cd68390fbe3');
INSERT INTO public.events VALUES ('evt_04e9ca8ef18bdae7c7efd633', 'own_8b176f5b20243f2e500118a1', 1798714926.376143, 'job.created', 'job_9c65f368a0c2754061642cdc', 'key_a08bfc6e10b90cd68390fbe3');
INSERT INTO public.events VALUES ('evt_0f5210de2896d6bbbd5a938f', 'own_8b176f5b20243f2e500118a1', 1798714926.490592, 'job.created', 'job_c1ae5ddd6247ef8ac05a2a6f', 'key_a08bfc6e10b90cd68390fbe3');
INSERT INTO public.events VALUES ('evt_c3d470511e4d4502967235ff', 'own_8b176f5b20243f2e500118a1', 1798714926.669028, 'dataset.created', 'ds_96d4e4361f193f1419e097d3', 'key_a08bfc6e10b90cd68390fbe3');
INSERT INTO public.events VALUES ('evt_cd7598b78d3d4f00b038a550', 'own_8b176f5b20243f2e500118a1', 1798714926.888381, 'report.downloaded', 'job_c1ae5ddd6247ef8ac05a2a6f', 'key_a08bfc6e10b90cd68390fbe3');
INSERT INTO public.events VALUES ('evt_9941a2208c5303499acdbf2c', 'own_8b176f5b20243f2e500118a1', 1798714926.894613, 'report.downloaded', 'job_c1ae5ddd6247ef8ac05a2a6f', 'key_a08bfc6e10b90cd68390fbe3');
INSERT INTO public.events VALUES ('evt_ce7c478c56e1c949bd369b50', 'own_8b176f5b20243f2e500118a1', 1798714926.994698, 'report.downloaded', 'job_4b564baf9178ccd352e68444', 'key_a08bfc6e10b90cd68390fbe3');
INSERT INTO public.events VALUES ('evt_0b5dbf6dc8969f5488ca9198', 'own_8b176f5b20243f2e500118a1', 1798714927.000397, 'output.downloaded', 'job_4b564baf9178ccd352e68444', 'key_a08bfc6e10b90cd68390fbe3');
INSERT INTO public.events VALUES ('evt_ec62f4a9c49b0ecaa93ada26', 'own_8b176f5b20243f2e500118a1', 1798714927.011016, 'report.downloaded', 'job_a4ea801ba0eed9db4986bc9d', 'key_a08bfc6e10b90cd68390fbe3');
INSERT INTO public.events VALUES ('evt_30d7f1a54b24578b1c9a1168', 'own_8b176f5b20243f2e500118a1', 1798714927.020469, 'report.downloaded', 'job_02d8cbd5c7e9b09d84f94821', 'key_a08bfc6e10b90cd68390fbe3');
INSERT INTO public.events VALUES ('evt_0cf3de12de7a5fc839c83ff7', 'own_8b176f5b20243f2e500118a1', 1798714927.026358, 'output.downloaded', 'job_02d8cbd5c7e9b09d84f94821', 'key_a08bfc6e10b90cd68390fbe3');
INSERT INTO public.events VALUES ('evt_4bf3334ba52dc23cefb1c31e', 'own_8b176f5b20243f2e500118a1', 1798714927.038623, 'report.downloaded', 'job_8bf1cc3558324d3fc7ea0b05', 'key_a08bfc6e10b90cd68390fbe3');
INSERT INTO public.events VALUES ('evt_3fbe352b5952deca5abc6ded', 'own_8b176f5b20243f2e500118a1', 1798714927.048733, 'report.downloaded', 'job_bc25fc1da11252a21cadee97', 'key_a08bfc6e10b90cd68390fbe3');
INSERT INTO public.events VALUES ('evt_553ebd7e1a5547025b841431', 'own_8b176f5b20243f2e500118a1', 1798714927.05441, 'output.downloaded', 'job_bc25fc1da11252a21cadee97', 'key_a08bfc6e10b90cd68390fbe3');
INSERT INTO public.events VALUES ('evt_2d3157e2c51e8642f5739c42', 'own_8b176f5b20243f2e500118a1', 1798714927.064987, 'report.downloaded', 'job_1b435a1e5af46f5939cc8d5b', 'key_a08bfc6e10b90cd68390fbe3');
INSERT INTO public.events VALUES ('evt_fcf362346eefbb7cf907a75c', 'own_8b176f5b20243f2e500118a1', 1798714927.074619, 'report.downloaded', 'job_74d538d93a4dbd1b1d466087', 'key_a08bfc6e10b90cd68390fbe3');
INSERT INTO public.events VALUES ('evt_0ff93dfcaad0900bcfcd97fe', 'own_8b176f5b20243f2e500118a1', 1798714927.099826, 'report.downloaded', 'job_8c685b94b8d501ea0fa396e8', 'key_a08bfc6e10b90cd68390fbe3');
INSERT INTO public.events VALUES ('evt_297313a8ec073328a309b06c', 'own_8b176f5b20243f2e500118a1', 1798714927.1103, 'edits.downloaded', 'job_8c685b94b8d501ea0fa396e8', 'key_a08bfc6e10b90cd68390fbe3');
INSERT INTO public.events VALUES ('evt_398e55aa33102161fca0ee95', 'own_8b176f5b20243f2e500118a1', 1798714927.118097, 'output.downloaded', 'job_8c685b94b8d501ea0fa396e8', 'key_a08bfc6e10b90cd68390fbe3');
INSERT INTO public.events VALUES ('evt_b6f3fcbf7dfcef39516c3e1a', 'own_8b176f5b20243f2e500118a1', 1798714927.125233, 'report.downloaded', 'job_8c685b94b8d501ea0fa396e8', 'key_a08bfc6e10b90cd68390fbe3');
INSERT INTO public.events VALUES ('evt_6cc600abec1d7425023624eb', 'own_8b176f5b20243f2e500118a1', 1798714927.142959, 'report.downloaded', 'job_1163fb037e33d3aba9df8105', 'key_a08bfc6e10b90cd68390fbe3');
INSERT INTO public.events VALUES ('evt_fe84cdc2a8a39594466aecc3', 'own_8b176f5b20243f2e500118a1', 1798714927.150009, 'edits.downloaded', 'job_1163fb037e33d3aba9df8105', 'key_a08bfc6e10b90cd68390fbe3');
INSERT INTO public.events VALUES ('evt_9e02a1820dc483aefadd32f9', 'own_8b176f5b20243f2e500118a1', 1798714927.159007, 'output.downloaded', 'job_1163fb037e33d3aba9df8105', 'key_a08bfc6e10b90cd68390fbe3');
INSERT INTO public.events VALUES ('evt_bf83fe860f09dd8ef1b0642d', 'own_8b176f5b20243f2e500118a1', 1798714927.166335, 'report.downloaded', 'job_1163fb037e33d3aba9df8105', 'key_a08bfc6e10b90cd68390fbe3');
INSERT INTO public.events VALUES ('evt_87dd5225c289de567094e17f', 'own_8b176f5b20243f2e500118a1', 1798714929.379884, 'job.created', 'job_8abc2d7ff58720cb07502a84', 'key_a08bfc6e10b90cd68390fbe3');
INSERT INTO public.items VALUES (3796829143495058838, 0, 'milk', 'milk', 33);
INSERT INTO public.items VALUES (3796829143495058838, 1, 'nappies', 'nappies', 28);
INSERT INTO public.items VALUES (3796829143495058838, 2, 'coffee', 'coffee', 27);
INSERT INTO public.items VALUES (3796829143495058838, 3, 'bread', 'bread', 24);
INSERT INTO public.items VALUES (3796829143495058838, 4, 'tea', 'tea', 21);
INSERT INTO public.items VALUES (3796829143495058838, 5, 'crème fraîche', 'crème fraîche', 13);
INSERT INTO public.items VALUES (3796829143495058838, 6, 'rice', 'rice', 10);
INSERT INTO public.items VALUES (3796829143495058838, 7, 'apples', 'apples', 8);
INSERT INTO public.items VALUES (6010315115205176448, 0, 'nappies', 'nappies', 59);
INSERT INTO public.items VALUES (6010315115205176448, 1, 'coffee', 'coffee', 58);
INSERT INTO public.items VALUES (6010315115205176448, 2, 'milk', 'milk', 56);
INSERT INTO public.items VALUES (6010315115205176448, 3, 'bread', 'bread', 47);
INSERT INTO public.items VALUES (6010315115205176448, 4, 'tea', 'tea', 35);
INSERT INTO public.items VALUES (6010315115205176448, 5, 'crème fraîche', 'crème fraîche', 29);
INSERT INTO public.items VALUES (6010315115205176448, 6, 'rice', 'rice', 19);
INSERT INTO public.items VALUES (6010315115205176448, 7, 'apples', 'apples', 16);
INSERT INTO public.items VALUES (6016755691687526757, 0, 'randomized p=0.95', 'randomized p=0.95', 60);
INSERT INTO public.items VALUES (6016755691687526757, 1, 'milk', 'milk', 35);
INSERT INTO public.items VALUES (6016755691687526757, 2, 'nappies', 'nappies', 30);
INSERT INTO public.items VALUES (6016755691687526757, 3, 'coffee', 'coffee', 27);
INSERT INTO public.items VALUES (6016755691687526757, 4, 'bread', 'bread', 24);
INSERT INTO public.items VALUES (6016755691687526757, 5, 'tea', 'tea', 24);
INSERT INTO public.items VALUES (6016755691687526757, 6, 'crème fraîche', 'crème fraîche', 15);
INSERT INTO public.items VALUES (6016755691687526757, 7, 'rice', 'rice', 12);
INSERT INTO public.items VALUES (6016755691687526757, 8, 'apples', 'apples', 11);
INSERT INTO public.jobs VALUES ('job_34fc9aa49faaf0caa4c5ab9d', 'own_8b176f5b20243f2e500118a1', 1798714920.645382, 'ds_9073dbe41db38ef19506de03', NULL, NULL, NULL, 'read', 'succeeded', NULL, 1, 1, 3796829143495058838, 1798714952.554413, 1798714920.673417, 1798714922.613972, '{"transaction": ["Order"], "item": "Item"}', '{"layout": "long", "container": "text", "media_type": "text/csv", "extension": ".csv", "reading": {"layout": "long", "transaction": ["Order"], "item": "Item", "other_columns": ["Customer"], "ignore_items": [], "header": true, "skip_rows": 0, "skip_footer": 0, "column_names": [], "blank_keys": "refuse", "container": "text", "delimiter": ",", "item_separator": null, "encoding": "utf-8", "sheet": null, "bins": 4, "binning": "frequency", "bin_edges": [], "recognise": false}, "transactions": 60, "items": 8, "occurrences": 164, "columns": ["Order", "Customer", "Item"], "other_columns": ["Customer"], "preview": [["bread", "coffee", "cr\u00e8me fra\u00eeche", "milk", "nappies"], ["bread"], ["rice"], ["bread", "milk", "tea"], ["bread", "milk", "tea"]], "top_items": [{"item": "milk", "count": 33}, {"item": "nappies", "count": 28}, {"item": "coffee", "count": 27}, {"item": "bread", "count": 24}, {"item": "tea", "count": 21}, {"item": "cr\u00e8me fra\u00eeche", "count": 13}, {"item": "rice", "count": 10}, {"item": "apples", "count": 8}]}', NULL, NULL, '[]', '{"first_rows": [["Order", "Customer", "Item"], ["jan-00", "C05", "bread"], ["jan-00", "C05", "coffee"], ["jan-00", "C05", "cr\u00e8me fra\u00eeche"], ["jan-00", "C05", "milk"], ["jan-00", "C05", "nappies"], ["jan-01", "C06", "bread"], ["jan-02", "C59", "rice"], ["jan-03", "C88", "bread"], ["jan-03", "C88", "milk"], ["jan-03", "C88", "tea"], ["jan-04", "C18", "bread"]]}', 3388);
INSERT INTO public.jobs VALUES ('job_1163fb037e33d3aba9df8105', 'own_8b176f5b20243f2e500118a1', 1798714922.735645, 'ds_9073dbe41db38ef19506de03', 'job_34fc9aa49faaf0caa4c5ab9d', 'pol_924d3b9e147540fed3416c4d', NULL, 'sanitize', 'succeeded', NULL, 1, 1, 1330427065419251280, 1798714954.619017, 1798714922.757097, 1798714924.684159, '{"min_support": 0.15, "min_confidence": 0.6, "sensitive": [{"antecedent": ["nappies"], "consequent": ["coffee"]}], "protect": ["milk"], "keep_columns": ["Customer"], "views": [{"group_by": ["Customer"]}]}', '{"verified": true, "output_sha256": "fb1e3a1e020684bc253cc320622e375ea77fc3d61870aee41f2dee7f2c2839e1", "counts": {"rules": 18, "surviving": 0, "lost": 2, "unavoidable": 0, "ghost": 2, "damage": 4, "removed": 9, "added": 0}}', NULL, '{"key": "1330427065419251280/output", "size": 2781, "sha256": "fb1e3a1e020684bc253cc320622e375ea77fc3d61870aee41f2dee7f2c2839e1", "media_type": "text/csv", "extension": ".csv"}', '["output", "edits", "report"]', '{"verified": true, "input_sha256": "9595fc04bcedff8651125bcbc1d40a922b7192abbc49549d39ee7b4ab4fd5645", "output_sha256": "fb1e3a1e020684bc253cc320622e375ea77fc3d61870aee41f2dee7f2c2839e1", "spec": {"min_support": 0.15, "miner": "matrix-apriori", "max_itemsets": 5000000, "min_confidence": 0.6, "max_rules": 5000000, "sensitive": [{"both_ways": false, "antecedent": ["nappies"], "consequent": ["coffee"]}], "margin": 0.1, "protect": ["milk"], "keep_columns": ["Customer"], "views": [{"group_by": ["Customer"], "min_transactions": 100}], "accept_exposure": [], "hider": "balanced", "options": {"effort": "normal", "edits": ["remove"]}, "seed": 2631542573354719}, "transactions_before": 60, "transactions_after": 60, "sensitive": [{"antecedent": ["nappies"], "consequent": ["coffee"], "before": {"count": 23, "support": 0.38333333333333336, "confidence": 0.8214285714285714, "lift": 1.8253968253968254}, "after": {"count": 14, "support": 0.23333333333333334, "confidence": 0.5185185185185185, "lift": 1.6374269005847952}, "margin": 0.1319, "visible_before": true, "hidden": true}], "counts": {"rules": 18, "surviving": 0, "lost": 2, "unavoidable": 0, "ghost": 2, "damage": 4, "removed": 9, "added": 0}, "metrics": {"hiding_failure": 0.0, "misses_cost": 0.11764705882352941, "artifactual_patterns": 0.11764705882352941, "dissimilarity": 0.054878048780487805, "cell_distortion": 0.054878048780487805, "side_effect_factor": 0.11764705882352941, "recovery_factor": 1.0, "accuracy": 0.85, "completeness": 0.8823529411764706, "true_positive_privacy_rate": 0.3333333333333333}, "lost_rules": [{"antecedent": ["bread", "nappies"], "consequent": ["coffee"], "before": {"count": 10, "support": 0.16666666666666666, "confidence": 0.9090909090909091, "lift": 2.0202020202020203}, "after": {"count": 8, "support": 0.13333333333333333, "confidence": 0.7272727272727273, "lift": 2.2966507177033493}}, {"antecedent": ["bread", "coffee"], "consequent": ["nappies"], "before": {"count": 10, "support": 0.16666666666666666, "confidence": 0.8333333333333334, "lift": 1.7857142857142858}, "after": {"count": 8, "support": 0.13333333333333333, "confidence": 0.8, "lift": 1.7777777777777777}}], "ghost_rules": [{"antecedent": ["coffee"], "consequent": ["milk"], "before": {"count": 14, "support": 0.23333333333333334, "confidence": 0.5185185185185185, "lift": 0.9427609427609428}, "after": {"count": 13, "support": 0.21666666666666667, "confidence": 0.6842105263157895, "lift": 1.244019138755981}}, {"antecedent": ["coffee", "nappies"], "consequent": ["milk"], "before": {"count": 12, "support": 0.2, "confidence": 0.5217391304347826, "lift": 0.9486166007905138}, "after": {"count": 11, "support": 0.18333333333333332, "confidence": 0.7857142857142857, "lift": 1.4285714285714286}}], "changed_items": [{"item": "coffee", "before": 27, "after": 19, "share_removed": 0.2962962962962963}, {"item": "nappies", "before": 28, "after": 27, "share_removed": 0.03571428571428571}], "descriptions": {}, "audit": {"passed": true, "rules": [{"antecedent": ["nappies"], "consequent": ["coffee"], "measures": {"count": 14, "support": 0.23333333333333334, "confidence": 0.5185185185185185, "lift": 1.6374269005847952}, "visible": false, "hidden": true, "returns": {"lowered_by": 0.13580246913580246, "min_support": 0.12962962962962962, "min_confidence": 0.5185185185185185, "other_rules": 29, "other_rules_exact": true}, "reverse_visible": true, "more_specific_rules": 1, "more_specific_examples": [{"antecedent": ["milk", "nappies"], "consequent": ["coffee"]}], "views": [{"view": "as mined", "columns": [], "required": true, "verdict": "hidden", "count": 14, "transactions": 60, "confidence": 0.5185185185185185, "visible_in": []}, {"view": "grouped by Customer", "columns": ["Customer"], "required": true, "verdict": "hidden", "count": 12, "transactions": 43, "confidence": 0.5, "visible_in": []}, {"view": "sliced by Customer", "columns": ["Customer"], "required": false, "verdict": "not_applicable", "count": 0, "transactions": 0, "confidence": 0.0, "visible_in": []}]}], "exposing_columns": [], "not_checked": ["What a recipient knows from other sources, or from releases that this one is not based on.", "Measures other than support and confidence: ranking by lift may still point to a hidden rule.", "Views that combine columns, unless declared, and slices under their `min_transactions`.", "Whether a kept column, such as an order''s total, betrays that a row was removed."]}, "columns_left_out": [], "notes": ["The reverse can still be mined of ''nappies => coffee''. Mark with both_ways to hide it too."], "hider_details": {"tracked_damage": 4}, "timings": {"selecting": 0.0, "mining": 0.369, "hiding": 0.233, "writing": 0.006, "verifying": 0.004, "measuring": 0.002, "auditing": 0.003}}', 10213);
INSERT INTO public.jobs VALUES ('job_a456b5c8e9851beb3f80206c', 'own_8b176f5b20243f2e500118a1', 1798714924.829163, 'ds_1af440ded065053bb83f261f', 'job_34fc9aa49faaf0caa4c5ab9d', NULL, NULL, 'read', 'succeeded', NULL, 1, 1, 6010315115205176448, 1798714954.841563, 1798714924.841563, 1798714924.924955, '{"action": "append"}', '{"layout": "long", "container": "text", "media_type": "text/csv", "extension": ".csv", "reading": {"layout": "long", "transaction": ["Order"], "item": "Item", "other_columns": ["Customer"], "ignore_items": [], "header": true, "skip_rows": 0, "skip_footer": 0, "column_names": [], "blank_keys": "refuse", "container": "text", "delimiter": ",", "item_separator": null, "encoding": "utf-8", "sheet": null, "bins": 4, "binning": "frequency", "bin_edges": [], "recognise": false}, "transactions": 120, "items": 8, "occurrences": 319, "columns": ["Order", "Customer", "Item"], "other_columns": ["Customer"], "preview": [["bread", "coffee", "cr\u00e8me fra\u00eeche", "milk", "nappies"], ["bread"], ["rice"], ["bread", "milk", "tea"], ["bread", "milk", "tea"]], "top_items": [{"item": "nappies", "count": 59}, {"item": "coffee", "count": 58}, {"item": "milk", "count": 56}, {"item": "bread", "count": 47}, {"item": "tea", "count": 35}, {"item": "cr\u00e8me fra\u00eeche", "count": 29}, {"item": "rice", "count": 19}, {"item": "apples", "count": 16}]}', NULL, '{"key": "6010315115205176448/output", "size": 5780, "sha256": "15ff11d8a175d3e8d8727604d9730bcf12392204afb8764f446e50d2930f2f33", "media_type": "text/csv", "extension": ".csv"}', '["output"]', '{"first_rows": [["Order", "Customer", "Item"], ["jan-00", "C05", "bread"], ["jan-00", "C05", "coffee"], ["jan-00", "C05", "cr\u00e8me fra\u00eeche"], ["jan-00", "C05", "milk"], ["jan-00", "C05", "nappies"], ["jan-01", "C06", "bread"], ["jan-02", "C59", "rice"], ["jan-03", "C88", "bread"], ["jan-03", "C88", "milk"], ["jan-03", "C88", "tea"], ["jan-04", "C18", "bread"]]}', 9360);
INSERT INTO public.jobs VALUES ('job_8c685b94b8d501ea0fa396e8', 'own_8b176f5b20243f2e500118a1', 1798714924.943854, 'ds_1af440ded065053bb83f261f', 'job_a456b5c8e9851beb3f80206c', 'pol_924d3b9e147540fed3416c4d', 'job_1163fb037e33d3aba9df8105', 'sanitize', 'succeeded', NULL, 1, 1, 1007368030892979916, 1798714954.955584, 1798714924.955584, 1798714925.122058, '{"min_support": 0.15, "min_confidence": 0.6, "sensitive": [{"antecedent": ["nappies"], "consequent": ["coffee"]}], "protect": ["milk"], "keep_columns": ["Customer"], "views": [{"group_by": ["Customer"]}]}', '{"verified": true, "output_sha256": "919e174d9aa902152fb1d12db6db04feb0adc80d0c43d933375b23b3784899f1", "counts": {"rules": 14, "surviving": 0, "lost": 0, "unavoidable": 0, "ghost": 2, "damage": 2, "removed": 19, "added": 0}}', NULL, '{"key": "1007368030892979916/output", "size": 5436, "sha256": "919e174d9aa902152fb1d12db6db04feb0adc80d0c43d933375b23b3784899f1", "media_type": "text/csv", "extension": ".csv"}', '["output", "edits", "report"]', '{"verified": true, "input_sha256": "15ff11d8a175d3e8d8727604d9730bcf12392204afb8764f446e50d2930f2f33", "output_sha256": "919e174d9aa902152fb1d12db6db04feb0adc80d0c43d933375b23b3784899f1", "spec": {"min_support": 0.15, "miner": "matrix-apriori", "max_itemsets": 5000000, "min_confidence": 0.6, "max_rules": 5000000, "sensitive": [{"both_ways": false, "antecedent": ["nappies"], "consequent": ["coffee"]}], "margin": 0.1, "protect": ["milk"], "keep_columns": ["Customer"], "views": [{"group_by": ["Customer"], "min_transactions": 100}], "accept_exposure": [], "hider": "balanced", "options": {"effort": "normal", "edits": ["remove"]}, "based_on": "job_1163fb037e33d3aba9df8105", "seed": 2631542573354719}, "transactions_before": 120, "transactions_after": 120, "sensitive": [{"antecedent": ["nappies"], "consequent": ["coffee"], "before": {"count": 48, "support": 0.4, "confidence": 0.8135593220338984, "lift": 1.6832261835184104}, "after": {"count": 29, "support": 0.24166666666666667, "confidence": 0.5087719298245614, "lift": 1.4890885750962772}, "margin": 0.1319, "visible_before": true, "hidden": true}], "counts": {"rules": 14, "surviving": 0, "lost": 0, "unavoidable": 0, "ghost": 2, "damage": 2, "removed": 19, "added": 0}, "metrics": {"hiding_failure": 0.0, "misses_cost": 0.0, "artifactual_patterns": 0.13333333333333333, "dissimilarity": 0.05956112852664577, "cell_distortion": 0.05956112852664577, "side_effect_factor": 0.0, "recovery_factor": 1.0, "accuracy": 0.8416666666666667, "completeness": 1.0, "true_positive_privacy_rate": 1.0}, "lost_rules": [], "ghost_rules": [{"antecedent": ["coffee", "nappies"], "consequent": ["milk"], "before": {"count": 23, "support": 0.19166666666666668, "confidence": 0.4791666666666667, "lift": 1.0267857142857142}, "after": {"count": 20, "support": 0.16666666666666666, "confidence": 0.6896551724137931, "lift": 1.477832512315271}}, {"antecedent": ["coffee", "nappies"], "consequent": ["bread"], "before": {"count": 21, "support": 0.175, "confidence": 0.4375, "lift": 1.1170212765957446}, "after": {"count": 18, "support": 0.15, "confidence": 0.6206896551724138, "lift": 1.5847395451210564}}], "changed_items": [{"item": "coffee", "before": 58, "after": 41, "share_removed": 0.29310344827586204}, {"item": "nappies", "before": 59, "after": 57, "share_removed": 0.03389830508474576}], "descriptions": {}, "audit": {"passed": true, "rules": [{"antecedent": ["nappies"], "consequent": ["coffee"], "measures": {"count": 29, "support": 0.24166666666666667, "confidence": 0.5087719298245614, "lift": 1.4890885750962772}, "visible": false, "hidden": true, "returns": {"lowered_by": 0.15204678362573099, "min_support": 0.12719298245614036, "min_confidence": 0.5087719298245614, "other_rules": 34, "other_rules_exact": true}, "reverse_visible": true, "more_specific_rules": 2, "more_specific_examples": [{"antecedent": ["bread", "nappies"], "consequent": ["coffee"]}, {"antecedent": ["milk", "nappies"], "consequent": ["coffee"]}], "views": [{"view": "as mined", "columns": [], "required": true, "verdict": "hidden", "count": 29, "transactions": 120, "confidence": 0.5087719298245614, "visible_in": []}, {"view": "grouped by Customer", "columns": ["Customer"], "required": true, "verdict": "hidden", "count": 22, "transactions": 67, "confidence": 0.5116279069767442, "visible_in": []}, {"view": "sliced by Customer", "columns": ["Customer"], "required": false, "verdict": "not_applicable", "count": 0, "transactions": 0, "confidence": 0.0, "visible_in": []}]}], "exposing_columns": [], "not_checked": ["What a recipient knows from other sources, or from releases that this one is not based on.", "Measures other than support and confidence: ranking by lift may still point to a hidden rule.", "Views that combine columns, unless declared, and slices under their `min_transactions`.", "Whether a kept column, such as an order''s total, betrays that a row was removed."]}, "columns_left_out": [], "notes": ["60 of 120 transactions were released before and are sent the same again. The rules hidden then stay hidden.", "The reverse can still be mined of ''nappies => coffee''. Mark with both_ways to hide it too."], "hider_details": {"tracked_damage": 2}, "timings": {"selecting": 0.002, "mining": 0.001, "hiding": 0.064, "writing": 0.005, "verifying": 0.004, "measuring": 0.002, "auditing": 0.002}}', 17976);
INSERT INTO public.jobs VALUES ('job_8aef2a71e737a516e952fb41', 'own_8b176f5b20243f2e500118a1', 1798714925.220979, 'ds_9073dbe41db38ef19506de03', 'job_34fc9aa49faaf0caa4c5ab9d', NULL, NULL, 'mine', 'succeeded', NULL, 1, 1, 9070537234223940502, 1798714955.231414, 1798714925.231414, 1798714925.298163, '{"min_support": 0.15, "min_confidence": 0.6}', '{"rules": 18}', NULL, NULL, '["rules"]', NULL, 2700);
INSERT INTO public.jobs VALUES ('job_74d538d93a4dbd1b1d466087', 'own_8b176f5b20243f2e500118a1', 1798714925.327424, 'ds_9073dbe41db38ef19506de03', 'job_34fc9aa49faaf0caa4c5ab9d', NULL, NULL, 'preview', 'succeeded', NULL, 1, 1, 8426704846222139166, 1798714955.338314, 1798714925.338314, 1798714925.415931, '{"min_support": 0.15, "min_confidence": 0.6, "sensitive": [{"antecedent": ["nappies"], "consequent": ["coffee"]}]}', '{"rules": 18, "least_edits": 9, "unavoidable": 0, "selected": 1}', NULL, NULL, '["report"]', '{"grid": [{"min_support": 0.6, "min_count": 36, "min_confidence": 0.1, "rules": 0}, {"min_support": 0.6, "min_count": 36, "min_confidence": 0.2, "rules": 0}, {"min_support": 0.6, "min_count": 36, "min_confidence": 0.5, "rules": 0}, {"min_support": 0.6, "min_count": 36, "min_confidence": 0.6, "rules": 0}, {"min_support": 0.6, "min_count": 36, "min_confidence": 0.8, "rules": 0}, {"min_support": 0.6, "min_count": 36, "min_confidence": 0.95, "rules": 0}, {"min_support": 0.4, "min_count": 24, "min_confidence": 0.1, "rules": 0}, {"min_support": 0.4, "min_count": 24, "min_confidence": 0.2, "rules": 0}, {"min_support": 0.4, "min_count": 24, "min_confidence": 0.5, "rules": 0}, {"min_support": 0.4, "min_count": 24, "min_confidence": 0.6, "rules": 0}, {"min_support": 0.4, "min_count": 24, "min_confidence": 0.8, "rules": 0}, {"min_support": 0.4, "min_count": 24, "min_confidence": 0.95, "rules": 0}, {"min_support": 0.2, "min_count": 12, "min_confidence": 0.1, "rules": 18}, {"min_support": 0.2, "min_count": 12, "min_confidence": 0.2, "rules": 18}, {"min_support": 0.2, "min_count": 12, "min_confidence": 0.5, "rules": 12}, {"min_support": 0.2, "min_count": 12, "min_confidence": 0.6, "rules": 7}, {"min_support": 0.2, "min_count": 12, "min_confidence": 0.8, "rules": 6}, {"min_support": 0.2, "min_count": 12, "min_confidence": 0.95, "rules": 2}, {"min_support": 0.15, "min_count": 9, "min_confidence": 0.1, "rules": 52}, {"min_support": 0.15, "min_count": 9, "min_confidence": 0.2, "rules": 52}, {"min_support": 0.15, "min_count": 9, "min_confidence": 0.5, "rules": 23}, {"min_support": 0.15, "min_count": 9, "min_confidence": 0.6, "rules": 18}, {"min_support": 0.15, "min_count": 9, "min_confidence": 0.8, "rules": 11}, {"min_support": 0.15, "min_count": 9, "min_confidence": 0.95, "rules": 5}, {"min_support": 0.1, "min_count": 6, "min_confidence": 0.1, "rules": 116}, {"min_support": 0.1, "min_count": 6, "min_confidence": 0.2, "rules": 113}, {"min_support": 0.1, "min_count": 6, "min_confidence": 0.5, "rules": 54}, {"min_support": 0.1, "min_count": 6, "min_confidence": 0.6, "rules": 43}, {"min_support": 0.1, "min_count": 6, "min_confidence": 0.8, "rules": 19}, {"min_support": 0.1, "min_count": 6, "min_confidence": 0.95, "rules": 10}, {"min_support": 0.05, "min_count": 3, "min_confidence": 0.1, "rules": 487}, {"min_support": 0.05, "min_count": 3, "min_confidence": 0.2, "rules": 385}, {"min_support": 0.05, "min_count": 3, "min_confidence": 0.5, "rules": 188}, {"min_support": 0.05, "min_count": 3, "min_confidence": 0.6, "rules": 146}, {"min_support": 0.05, "min_count": 3, "min_confidence": 0.8, "rules": 75}, {"min_support": 0.05, "min_count": 3, "min_confidence": 0.95, "rules": 61}, {"min_support": 0.02, "min_count": 2, "min_confidence": 0.1, "rules": 879}, {"min_support": 0.02, "min_count": 2, "min_confidence": 0.2, "rules": 715}, {"min_support": 0.02, "min_count": 2, "min_confidence": 0.5, "rules": 364}, {"min_support": 0.02, "min_count": 2, "min_confidence": 0.6, "rules": 307}, {"min_support": 0.02, "min_count": 2, "min_confidence": 0.8, "rules": 140}, {"min_support": 0.02, "min_count": 2, "min_confidence": 0.95, "rules": 126}], "rules": 18, "selected": [{"antecedent": ["nappies"], "consequent": ["coffee"], "measures": {"count": 23, "support": 0.38333333333333336, "confidence": 0.8214285714285714, "lift": 1.8253968253968254}, "visible": true, "least_edits": 9}], "descriptions": {}, "least_edits": 9, "unavoidable": 0, "unavoidable_rules": []}', 0);
INSERT INTO public.jobs VALUES ('job_9c65f368a0c2754061642cdc', 'own_8b176f5b20243f2e500118a1', 1798714926.376875, 'ds_db9a161f09417e11f35882dd', 'job_853bd5813f6438c61ad940e9', NULL, NULL, 'mine-randomized', 'succeeded', NULL, 1, 1, 5424403029161735755, 1798714956.38656, 1798714926.38656, 1798714926.457837, '{"min_support": 0.3, "min_confidence": 0.6}', '{"rules": 4}', NULL, NULL, '["rules"]', NULL, 600);
INSERT INTO public.jobs VALUES ('job_77ca24c5b9decc4bd71957e5', 'own_8b176f5b20243f2e500118a1', 1798714926.669863, 'ds_96d4e4361f193f1419e097d3', NULL, NULL, NULL, 'read', 'failed', NULL, 0, 1, NULL, 1798714956.680434, 1798714926.680434, 1798714926.745518, '{"transaction": ["Order"], "item": "Item"}', NULL, '{"code": "unreadable_file", "detail": "`transaction`: there is no column ''Order''; the columns are ''Till'', ''Total''"}', NULL, '["report"]', '{"first_rows": [["Till", "Total"], ["1", "2"]]}', 0);
INSERT INTO public.jobs VALUES ('job_1b435a1e5af46f5939cc8d5b', 'own_8b176f5b20243f2e500118a1', 1798714925.433449, 'ds_9073dbe41db38ef19506de03', 'job_34fc9aa49faaf0caa4c5ab9d', NULL, NULL, 'audit', 'succeeded', NULL, 1, 1, 1274092674853377175, 1798714955.442227, 1798714925.442227, 1798714925.513479, '{"min_support": 0.15, "min_confidence": 0.6, "sensitive": [{"antecedent": ["nappies"], "consequent": ["coffee"]}]}', '{"passed": false}', NULL, NULL, '["report"]', '{"passed": false, "rules": [{"antecedent": ["nappies"], "consequent": ["coffee"], "measures": {"count": 23, "support": 0.38333333333333336, "confidence": 0.8214285714285714, "lift": 1.8253968253968254}, "visible": true, "hidden": false, "returns": {"lowered_by": 0.0, "min_support": 0.15, "min_confidence": 0.6, "other_rules": 17, "other_rules_exact": true}, "reverse_visible": true, "more_specific_rules": 2, "more_specific_examples": [{"antecedent": ["bread", "nappies"], "consequent": ["coffee"]}, {"antecedent": ["milk", "nappies"], "consequent": ["coffee"]}], "views": [{"view": "as mined", "columns": [], "required": true, "verdict": "visible", "count": 23, "transactions": 60, "confidence": 0.8214285714285714, "visible_in": []}, {"view": "grouped by Customer", "columns": ["Customer"], "required": false, "verdict": "visible", "count": 21, "transactions": 43, "confidence": 0.84, "visible_in": []}, {"view": "sliced by Customer", "columns": ["Customer"], "required": false, "verdict": "not_applicable", "count": 0, "transactions": 0, "confidence": 0.0, "visible_in": []}]}], "exposing_columns": ["Customer"], "not_checked": ["What a recipient knows from other sources, or from releases that this one is not based on.", "Measures other than support and confidence: ranking by lift may still point to a hidden rule.", "Views that combine columns, unless declared, and slices under their `min_transactions`.", "Whether a kept column, such as an order''s total, betrays that a row was removed."]}', 0);
INSERT INTO public.jobs VALUES ('job_bc25fc1da11252a21cadee97', 'own_8b176f5b20243f2e500118a1', 1798714925.54374, 'ds_9073dbe41db38ef19506de03', 'job_34fc9aa49faaf0caa4c5ab9d', NULL, NULL, 'share-rules', 'succeeded', NULL, 1, 1, 7620766342601898817, 1798714955.553598, 1798714925.553598, 1798714925.623007, '{"min_support": 0.15, "min_confidence": 0.6, "sensitive": [{"antecedent": ["nappies"], "consequent": ["coffee"]}]}', '{"output_sha256": "afbe5a70f34ba8e1f9620b4f9fb92c589f1c1455df937f3530f2438776e702da", "rules": 18, "released": 12}', NULL, '{"key": "7620766342601898817/output", "size": 779, "sha256": "afbe5a70f34ba8e1f9620b4f9fb92c589f1c1455df937f3530f2438776e702da", "media_type": "text/csv", "extension": ".csv"}', '["output", "report"]', '{"output_sha256": "afbe5a70f34ba8e1f9620b4f9fb92c589f1c1455df937f3530f2438776e702da", "rules": 18, "released": 12, "sensitive": [{"antecedent": ["nappies"], "consequent": ["coffee"]}], "withheld": [["coffee", "nappies"]], "side_effect_factor": 0.2941176470588235, "recovery_factor": 0.0}', 779);
INSERT INTO public.jobs VALUES ('job_8bf1cc3558324d3fc7ea0b05', 'own_8b176f5b20243f2e500118a1', 1798714925.652436, 'ds_9073dbe41db38ef19506de03', 'job_34fc9aa49faaf0caa4c5ab9d', NULL, NULL, 'compare', 'succeeded', NULL, 1, 1, 4826431601057830463, 1798714955.663509, 1798714925.663509, 1798714925.833387, '{"min_support": 0.15, "min_confidence": 0.6, "sensitive": [{"antecedent": ["nappies"], "consequent": ["coffee"]}], "hiders": ["balanced", "mdsrrc"]}', '{"best": "balanced", "hiders": 2}', NULL, NULL, '["report"]', '{"input_sha256": "9595fc04bcedff8651125bcbc1d40a922b7192abbc49549d39ee7b4ab4fd5645", "spec": {"min_support": 0.15, "miner": "matrix-apriori", "max_itemsets": 5000000, "min_confidence": 0.6, "max_rules": 5000000, "sensitive": [{"both_ways": false, "antecedent": ["nappies"], "consequent": ["coffee"]}], "margin": 0.1, "protect": [], "keep_columns": [], "views": [], "accept_exposure": [], "hiders": ["balanced", "mdsrrc"], "options": {}, "seed": 2631542573354719}, "ranking": [{"hider": "balanced", "verified": true, "code": null, "message": null, "counts": {"rules": 18, "surviving": 0, "lost": 0, "unavoidable": 0, "ghost": 2, "damage": 2, "removed": 9, "added": 0}, "metrics": {"hiding_failure": 0.0, "misses_cost": 0.0, "artifactual_patterns": 0.10526315789473684, "dissimilarity": 0.054878048780487805, "cell_distortion": 0.054878048780487805, "side_effect_factor": 0.0, "recovery_factor": 1.0, "accuracy": 0.85, "completeness": 1.0, "true_positive_privacy_rate": 1.0}, "edits": 9, "seconds": 0.07, "notes": ["The reverse can still be mined of ''nappies => coffee''. Mark with both_ways to hide it too."]}, {"hider": "mdsrrc", "verified": true, "code": null, "message": null, "counts": {"rules": 18, "surviving": 0, "lost": 11, "unavoidable": 0, "ghost": 0, "damage": 11, "removed": 9, "added": 0}, "metrics": {"hiding_failure": 0.0, "misses_cost": 0.6470588235294118, "artifactual_patterns": 0.0, "dissimilarity": 0.054878048780487805, "cell_distortion": 0.054878048780487805, "side_effect_factor": 0.6470588235294118, "recovery_factor": 1.0, "accuracy": 0.85, "completeness": 0.3529411764705882, "true_positive_privacy_rate": 0.08333333333333333}, "edits": 9, "seconds": 0.008, "notes": ["The reverse can still be mined of ''nappies => coffee''. Mark with both_ways to hide it too."]}]}', 0);
INSERT INTO public.jobs VALUES ('job_02d8cbd5c7e9b09d84f94821', 'own_8b176f5b20243f2e500118a1', 1798714925.85791, 'ds_9073dbe41db38ef19506de03', 'job_34fc9aa49faaf0caa4c5ab9d', NULL, NULL, 'anonymize', 'succeeded', NULL, 1, 1, 7022543837103293075, 1798714955.867922, 1798714925.867922, 1798714925.936158, '{"k": 2, "m": 1}', '{"output_sha256": "a65e670afba96ac3ae508bbf1e2d455ba0192278e38b5227285fe5965c07ae07", "smallest_count": 8}', NULL, '{"key": "7022543837103293075/output", "size": 1180, "sha256": "a65e670afba96ac3ae508bbf1e2d455ba0192278e38b5227285fe5965c07ae07", "media_type": "text/csv", "extension": ".csv"}', '["output", "report"]', '{"output_sha256": "a65e670afba96ac3ae508bbf1e2d455ba0192278e38b5227285fe5965c07ae07", "k": 2, "m": 1, "smallest_count": 8, "transactions_before": 60, "transactions_after": 60, "items_before": 8, "items_after": 8, "generalised": {}, "suppressed": [], "share_generalised": 0.0, "share_suppressed": 0.0}', 1180);
INSERT INTO public.jobs VALUES ('job_a4ea801ba0eed9db4986bc9d', 'own_8b176f5b20243f2e500118a1', 1798714925.963904, 'ds_9073dbe41db38ef19506de03', 'job_34fc9aa49faaf0caa4c5ab9d', NULL, NULL, 'count', 'succeeded', NULL, 1, 1, 897585560794338534, 1798714955.974399, 1798714925.974399, 1798714926.040806, '{"itemsets": [["tea", "milk"]]}', '{"itemsets": 1}', NULL, NULL, '["report"]', '{"counts": [21]}', 0);
INSERT INTO public.jobs VALUES ('job_4b564baf9178ccd352e68444', 'own_8b176f5b20243f2e500118a1', 1798714926.063497, 'ds_9073dbe41db38ef19506de03', 'job_34fc9aa49faaf0caa4c5ab9d', NULL, NULL, 'randomize', 'succeeded', NULL, 1, 1, 4713040074539863225, 1798714956.074675, 1798714926.074675, 1798714926.163547, '{"min_support": 0.15, "p": 0.95}', '{"output_sha256": "3b37c487d3d7fa155f94c0bd661b1a46e6c7cab131237324129bf697a1e80aa6", "odds_per_cell": 18.999999999999982}', NULL, '{"key": "4713040074539863225/output", "size": 1217, "sha256": "3b37c487d3d7fa155f94c0bd661b1a46e6c7cab131237324129bf697a1e80aa6", "media_type": "text/csv", "extension": ".csv"}', '["output", "report"]', '{"output_sha256": "3b37c487d3d7fa155f94c0bd661b1a46e6c7cab131237324129bf697a1e80aa6", "p": 0.95, "transactions": 60, "items": 8, "odds_per_cell": 18.999999999999982, "true_share": 0.898876404494382, "frequent_itemsets": 23, "accuracy": [{"estimator": "unbiased", "found": 25, "missed": 1, "spurious": 3, "support_error": 0.0698022717291492}, {"estimator": "em", "found": 25, "missed": 1, "spurious": 3, "support_error": 0.0698022717291492}]}', 1217);
INSERT INTO public.jobs VALUES ('job_c1ae5ddd6247ef8ac05a2a6f', 'own_8b176f5b20243f2e500118a1', 1798714926.491294, 'ds_9073dbe41db38ef19506de03', 'job_34fc9aa49faaf0caa4c5ab9d', NULL, NULL, 'sanitize', 'failed', NULL, 0, 1, NULL, 1798714956.501536, 1798714926.501536, 1798714926.64685, '{"min_support": 0.15, "min_confidence": 0.6, "sensitive": [{"antecedent": ["nappies"], "consequent": ["coffee"]}], "max_edits": 1, "based_on": false}', NULL, '{"code": "not_hidden", "detail": "Could not hide ''nappies => coffee''. nappies => coffee cannot be hidden: `max_edits` allows too few edits."}', NULL, '["report"]', '{"verified": false, "input_sha256": "9595fc04bcedff8651125bcbc1d40a922b7192abbc49549d39ee7b4ab4fd5645", "output_sha256": null, "spec": {"min_support": 0.15, "miner": "matrix-apriori", "max_itemsets": 5000000, "min_confidence": 0.6, "max_rules": 5000000, "sensitive": [{"both_ways": false, "antecedent": ["nappies"], "consequent": ["coffee"]}], "margin": 0.1, "protect": [], "keep_columns": [], "views": [], "accept_exposure": [], "max_edits": 1, "hider": "balanced", "options": {"effort": "normal", "edits": ["remove"]}, "based_on": false, "seed": 2631542573354719}, "transactions_before": 60, "transactions_after": 60, "sensitive": [{"antecedent": ["nappies"], "consequent": ["coffee"], "before": {"count": 23, "support": 0.38333333333333336, "confidence": 0.8214285714285714, "lift": 1.8253968253968254}, "after": {"count": 22, "support": 0.36666666666666664, "confidence": 0.7857142857142857, "lift": 1.8131868131868132}, "margin": 0.1319, "visible_before": true, "hidden": false}], "counts": {"rules": 18, "surviving": 1, "lost": 0, "unavoidable": 0, "ghost": 0, "damage": 0, "removed": 1, "added": 0}, "metrics": {"hiding_failure": 1.0, "misses_cost": 0.0, "artifactual_patterns": 0.0, "dissimilarity": 0.006097560975609756, "cell_distortion": 0.006097560975609756, "side_effect_factor": 0.0, "recovery_factor": 1.0, "accuracy": 0.9833333333333333, "completeness": 1.0, "true_positive_privacy_rate": 1.0}, "lost_rules": [], "ghost_rules": [], "changed_items": [{"item": "coffee", "before": 27, "after": 26, "share_removed": 0.037037037037037035}], "descriptions": {}, "audit": {"passed": false, "rules": [{"antecedent": ["nappies"], "consequent": ["coffee"], "measures": {"count": 22, "support": 0.36666666666666664, "confidence": 0.7857142857142857, "lift": 1.8131868131868132}, "visible": true, "hidden": false, "returns": {"lowered_by": 0.0, "min_support": 0.15, "min_confidence": 0.6, "other_rules": 17, "other_rules_exact": true}, "reverse_visible": true, "more_specific_rules": 2, "more_specific_examples": [{"antecedent": ["bread", "nappies"], "consequent": ["coffee"]}, {"antecedent": ["milk", "nappies"], "consequent": ["coffee"]}], "views": [{"view": "as mined", "columns": [], "required": true, "verdict": "visible", "count": 22, "transactions": 60, "confidence": 0.7857142857142857, "visible_in": []}]}], "exposing_columns": [], "not_checked": ["What a recipient knows from other sources, or from releases that this one is not based on.", "Measures other than support and confidence: ranking by lift may still point to a hidden rule."]}, "columns_left_out": ["Customer"], "notes": ["nappies => coffee cannot be hidden: `max_edits` allows too few edits.", "The reverse can still be mined of ''nappies => coffee''. Mark with both_ways to hide it too."], "hider_details": {"tracked_damage": 0}, "timings": {"selecting": 0.0, "mining": 0.001, "hiding": 0.063, "writing": 0.005, "verifying": 0.003, "measuring": 0.001, "auditing": 0.002}}', 0);
INSERT INTO public.jobs VALUES ('job_853bd5813f6438c61ad940e9', 'own_8b176f5b20243f2e500118a1', 1798714926.194839, 'ds_db9a161f09417e11f35882dd', NULL, NULL, NULL, 'read', 'succeeded', NULL, 1, 1, 6016755691687526757, 1798714956.204983, 1798714926.204983, 1798714926.349795, '{}', '{"layout": "onehot", "container": "text", "media_type": "text/csv", "extension": ".csv", "reading": {"layout": "onehot", "transaction": [], "item": null, "other_columns": [], "ignore_items": [], "header": true, "skip_rows": 0, "skip_footer": 0, "column_names": [], "blank_keys": "refuse", "container": "text", "delimiter": ",", "item_separator": null, "encoding": "utf-8", "sheet": null, "bins": 4, "binning": "frequency", "bin_edges": [], "recognise": false}, "transactions": 60, "items": 9, "occurrences": 238, "columns": ["randomized p=0.95", "apples", "bread", "coffee", "cr\u00e8me fra\u00eeche", "milk", "nappies", "rice", "tea"], "other_columns": [], "preview": [["bread", "cr\u00e8me fra\u00eeche", "randomized p=0.95", "tea"], ["apples", "milk", "randomized p=0.95", "tea"], ["bread", "randomized p=0.95"], ["coffee", "milk", "nappies", "randomized p=0.95", "tea"], ["coffee", "milk", "nappies", "randomized p=0.95"]], "top_items": [{"item": "randomized p=0.95", "count": 60}, {"item": "milk", "count": 35}, {"item": "nappies", "count": 30}, {"item": "coffee", "count": 27}, {"item": "bread", "count": 24}, {"item": "tea", "count": 24}, {"item": "cr\u00e8me fra\u00eeche", "count": 15}, {"item": "rice", "count": 12}, {"item": "apples", "count": 11}]}', NULL, NULL, '[]', '{"first_rows": [["randomized p=0.95", "apples", "bread", "coffee", "cr\u00e8me fra\u00eeche", "milk", "nappies", "rice", "tea"], ["1", "0", "1", "0", "1", "0", "0", "0", "1"], ["1", "1", "0", "0", "0", "1", "0", "0", "1"], ["1", "0", "1", "0", "0", "0", "0", "0", "0"], ["1", "0", "0", "1", "0", "1", "1", "0", "1"], ["1", "0", "0", "1", "0", "1", "1", "0", "0"], ["1", "0", "1", "0", "0", "0", "0", "1", "0"], ["1", "0", "0", "1", "0", "1", "1", "1", "1"], ["1", "0", "0", "0", "0", "0", "1", "0", "0"], ["1", "1", "1", "1", "1", "0", "1", "0", "0"], ["1", "0", "0", "1", "0", "1", "0", "0", "1"], ["1", "0", "1", "1", "1", "1", "1", "0", "0"]]}', 4011);
INSERT INTO public.jobs VALUES ('job_8abc2d7ff58720cb07502a84', 'own_8b176f5b20243f2e500118a1', 1798714929.382005, 'ds_1af440ded065053bb83f261f', 'job_a456b5c8e9851beb3f80206c', 'pol_924d3b9e147540fed3416c4d', 'job_1163fb037e33d3aba9df8105', 'sanitize', 'queued', NULL, 0, 0, NULL, 0, NULL, NULL, '{"min_support": 0.15, "min_confidence": 0.6, "sensitive": [{"antecedent": ["nappies"], "consequent": ["coffee"]}], "protect": ["milk"], "keep_columns": ["Customer"], "views": [{"group_by": ["Customer"]}]}', NULL, NULL, NULL, '[]', NULL, 0);
INSERT INTO public.links VALUES ('link_4b13187b39e0acfd6ec4a806', 'own_8b176f5b20243f2e500118a1', 1798714925.174796, 'job_8c685b94b8d501ea0fa396e8', '0090cdd5da3304144391bbb4665daf54ff14cdd10f8a62c1c3b07c194d971dcf', 7258118400, 1);
INSERT INTO public.owners VALUES ('own_8b176f5b20243f2e500118a1', 'local', 1798714920.445792, 1798714929.400135);
INSERT INTO public.policies VALUES ('pol_924d3b9e147540fed3416c4d', 'own_8b176f5b20243f2e500118a1', 1798714920.615003, 'Monthly file', '{"min_support": 0.15, "min_confidence": 0.6, "sensitive": [{"antecedent": ["nappies"], "consequent": ["coffee"]}], "protect": ["milk"], "keep_columns": ["Customer"], "views": [{"group_by": ["Customer"]}]}', 1798714920.615003);
INSERT INTO public.releases VALUES ('job_1163fb037e33d3aba9df8105', 'own_8b176f5b20243f2e500118a1', 1798714924.788586, 'ds_9073dbe41db38ef19506de03', 'ds_9073dbe41db38ef19506de03', 'pol_924d3b9e147540fed3416c4d');
INSERT INTO public.releases VALUES ('job_8c685b94b8d501ea0fa396e8', 'own_8b176f5b20243f2e500118a1', 1798714925.1651, 'ds_1af440ded065053bb83f261f', 'ds_9073dbe41db38ef19506de03', 'pol_924d3b9e147540fed3416c4d');
INSERT INTO public.rules VALUES (9070537234223940502, 0, 'rule_d3e0b0017fc81c0e', '[
"tea"]', '[
"milk"]', 21, 0.35, 1, 1.8181818181818181, 0.1575, 'Infinity');
INSERT INTO public.rules VALUES (9070537234223940502, 1, 'rule_f9c2b95514ff4012', '[
"crème fraîche"]', '[
"bread"]', 13, 0.21666666666666667, 1, 2.5, 0.13, 'Infinity');
INSERT INTO public.rules VALUES (9070537234223940502, 2, 'rule_2ffbe29071371f8e', '[
"nappies",
"tea"]', '[
"milk"]', 10, 0.16666666666666666, 1, 1.8181818181818181, 0.075, 'Infinity');
INSERT INTO public.rules VALUES (9070537234223940502, 3, 'rule_5d6f2747ff3b0ca5', '[
"coffee",
"tea"]', '[
"milk"]', 9, 0.15, 1, 1.8181818181818181, 0.0675, 'Infinity');
INSERT INTO public.rules VALUES (9070537234223940502, 4, 'rule_8351309b947230a9', '[
"coffee",
"crème fraîche"]', '[
"bread"]', 9, 0.15, 1, 2.5, 0.09, 'Infinity');
INSERT INTO public.rules VALUES (9070537234223940502, 5, 'rule_4fe93869675fb6ae', '[
"bread",
"nappies"]', '[
"coffee"]', 10, 0.16666666666666666, 0.9090909090909091, 2.0202020202020203, 0.08416666666666667, 6.05);
INSERT INTO public.rules VALUES (9070537234223940502, 6, 'rule_4c97c6f4684df155', '[
"coffee",
"milk"]', '[
"nappies"]', 12, 0.2, 0.8571428571428571, 1.836734693877551, 0.09111111111111111, 3.7333333333333334);
INSERT INTO public.rules VALUES (9070537234223940502, 7, 'rule_03f86720540939ad', '[
"coffee"]', '[
"nappies"]', 23, 0.38333333333333336, 0.8518518518518519, 1.8253968253968254, 0.17333333333333334, 3.6);
INSERT INTO public.rules VALUES (9070537234223940502, 8, 'rule_f2442b576112fc5a', '[
"bread",
"coffee"]', '[
"nappies"]', 10, 0.16666666666666666, 0.8333333333333334, 1.7857142857142858, 0.07333333333333333, 3.2);
INSERT INTO public.rules VALUES (9070537234223940502, 9, 'rule_619d74325a55f401', '[
"nappies"]', '[
"coffee"]', 23, 0.38333333333333336, 0.8214285714285714, 1.8253968253968254, 0.17333333333333334, 3.08);
INSERT INTO public.rules VALUES (9070537234223940502, 10, 'rule_aa3cd4066e9aaba9', '[
"milk",
"nappies"]', '[
"coffee"]', 12, 0.2, 0.8, 1.7777777777777777, 0.0875, 2.75);
INSERT INTO public.rules VALUES (9070537234223940502, 11, 'rule_3d24d1886404509e', '[
"bread",
"coffee"]', '[
"crème fraîche"]', 9, 0.15, 0.75, 3.4615384615384617, 0.10666666666666667, 3.1333333333333333);
INSERT INTO public.rules VALUES (9070537234223940502, 12, 'rule_dcd8002a9c993612', '[
"crème fraîche"]', '[
"coffee"]', 9, 0.15, 0.6923076923076923, 1.5384615384615385, 0.0525, 1.7875);
INSERT INTO public.rules VALUES (9070537234223940502, 13, 'rule_ff44faf87de63093', '[
"crème fraîche"]', '[
"bread",
"coffee"]', 9, 0.15, 0.6923076923076923, 3.4615384615384617, 0.10666666666666667, 2.6);
INSERT INTO public.rules VALUES (9070537234223940502, 14, 'rule_cb23c461a9a2f8bf', '[
"bread",
"crème fraîche"]', '[
"coffee"]', 9, 0.15, 0.6923076923076923, 1.5384615384615385, 0.0525, 1.7875);
INSERT INTO public.rules VALUES (9070537234223940502, 15, 'rule_3ed624af259c60f5', '[
"milk",
"nappies"]', '[
"tea"]', 10, 0.16666666666666666, 0.6666666666666666, 1.9047619047619047, 0.07916666666666666, 1.95);
INSERT INTO public.rules VALUES (9070537234223940502, 16, 'rule_6c496966b3a04e0c', '[
"coffee",
"milk"]', '[
"tea"]', 9, 0.15, 0.6428571428571429, 1.836734693877551, 0.06833333333333333, 1.82);
INSERT INTO public.rules VALUES (9070537234223940502, 17, 'rule_e2baf220342d5d75', '[
"milk"]', '[
"tea"]', 21, 0.35, 0.6363636363636364, 1.8181818181818181, 0.1575, 1.7875);
INSERT INTO public.rules VALUES (5424403029161735755, 0, 'rule_d3e0b0017fc81c0e', '[
"tea"]', '[
"milk"]', 23, 0.38333333333333336, 1, 1.6666666666666667, 0.15333333333333332, 'Infinity');
INSERT INTO public.rules VALUES (5424403029161735755, 1, 'rule_03f86720540939ad', '[
"coffee"]', '[
"nappies"]', 24, 0.4, 0.8888888888888888, 1.7777777777777777, 0.175, 4.5);
INSERT INTO public.rules VALUES (5424403029161735755, 2, 'rule_619d74325a55f401', '[
"nappies"]', '[
"coffee"]', 24, 0.4, 0.8, 1.7777777777777777, 0.175, 2.75);
INSERT INTO public.rules VALUES (5424403029161735755, 3, 'rule_e2baf220342d5d75', '[
"milk"]', '[
"tea"]', 23, 0.38333333333333336, 0.6388888888888888, 1.6666666666666667, 0.15333333333333332, 1.7076923076923076);
INSERT INTO public.sign_ins VALUES ('signin_03b4fd1bfd78e0eb3517e399', 'own_8b176f5b20243f2e500118a1', 1798714920.455557, '09c70d76fd2657b4e0975ba01c2604beb02a40305e2ead7d55989771b3398464');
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
ALTER TABLE ONLY public.edits
    ADD CONSTRAINT edits_pkey PRIMARY KEY (bundle, "position");
ALTER TABLE ONLY public.events
    ADD CONSTRAINT events_pkey PRIMARY KEY (id);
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
ALTER TABLE ONLY public.receipts
    ADD CONSTRAINT receipts_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.releases
    ADD CONSTRAINT releases_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.rules
    ADD CONSTRAINT rules_pkey PRIMARY KEY (bundle, "position");
ALTER TABLE ONLY public.sign_ins
    ADD CONSTRAINT sign_ins_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.sign_ins
    ADD CONSTRAINT sign_ins_sha256_key UNIQUE (sha256);
ALTER TABLE ONLY public.webhooks
    ADD CONSTRAINT webhooks_pkey PRIMARY KEY (id);
CREATE INDEX ix_api_keys_owner_id_created_at ON public.api_keys USING btree (owner_id, created_at);
CREATE INDEX ix_datasets_owner_id_created_at ON public.datasets USING btree (owner_id, created_at);
CREATE INDEX ix_datasets_parent_id ON public.datasets USING btree (parent_id);
CREATE INDEX ix_deliveries_due_at ON public.deliveries USING btree (due_at);
CREATE INDEX ix_deliveries_webhook_id ON public.deliveries USING btree (webhook_id);
CREATE INDEX ix_events_owner_id_created_at ON public.events USING btree (owner_id, created_at);
CREATE INDEX ix_jobs_after_id ON public.jobs USING btree (after_id);
CREATE INDEX ix_jobs_dataset_id_kind ON public.jobs USING btree (dataset_id, kind);
CREATE INDEX ix_jobs_owner_id_created_at ON public.jobs USING btree (owner_id, created_at);
CREATE INDEX ix_jobs_status_due_at ON public.jobs USING btree (status, due_at);
CREATE INDEX ix_links_job_id ON public.links USING btree (job_id);
CREATE INDEX ix_policies_owner_id_created_at ON public.policies USING btree (owner_id, created_at);
CREATE INDEX ix_receipts_created_at ON public.receipts USING btree (created_at);
CREATE INDEX ix_releases_owner_id_created_at ON public.releases USING btree (owner_id, created_at);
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
ALTER TABLE ONLY public.events
    ADD CONSTRAINT events_owner_id_fkey FOREIGN KEY (owner_id) REFERENCES public.owners(id);
ALTER TABLE ONLY public.jobs
    ADD CONSTRAINT jobs_after_id_fkey FOREIGN KEY (after_id) REFERENCES public.jobs(id) ON DELETE SET NULL;
ALTER TABLE ONLY public.jobs
    ADD CONSTRAINT jobs_bundle_fkey FOREIGN KEY (bundle) REFERENCES public.bundles(id);
ALTER TABLE ONLY public.jobs
    ADD CONSTRAINT jobs_dataset_id_fkey FOREIGN KEY (dataset_id) REFERENCES public.datasets(id) ON DELETE CASCADE;
ALTER TABLE ONLY public.jobs
    ADD CONSTRAINT jobs_owner_id_fkey FOREIGN KEY (owner_id) REFERENCES public.owners(id);
ALTER TABLE ONLY public.links
    ADD CONSTRAINT links_job_id_fkey FOREIGN KEY (job_id) REFERENCES public.jobs(id) ON DELETE CASCADE;
ALTER TABLE ONLY public.links
    ADD CONSTRAINT links_owner_id_fkey FOREIGN KEY (owner_id) REFERENCES public.owners(id);
ALTER TABLE ONLY public.policies
    ADD CONSTRAINT policies_owner_id_fkey FOREIGN KEY (owner_id) REFERENCES public.owners(id);
ALTER TABLE ONLY public.receipts
    ADD CONSTRAINT receipts_owner_id_fkey FOREIGN KEY (owner_id) REFERENCES public.owners(id);
ALTER TABLE ONLY public.releases
    ADD CONSTRAINT releases_owner_id_fkey FOREIGN KEY (owner_id) REFERENCES public.owners(id);
ALTER TABLE ONLY public.sign_ins
    ADD CONSTRAINT sign_ins_owner_id_fkey FOREIGN KEY (owner_id) REFERENCES public.owners(id);
ALTER TABLE ONLY public.webhooks
    ADD CONSTRAINT webhooks_owner_id_fkey FOREIGN KEY (owner_id) REFERENCES public.owners(id);
