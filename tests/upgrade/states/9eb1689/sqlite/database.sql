PRAGMA foreign_keys=OFF;
BEGIN TRANSACTION;
CREATE TABLE alembic_version (
	version_num VARCHAR(32) NOT NULL, 
	CONSTRAINT alembic_version_pkc PRIMARY KEY (version_num)
);
INSERT INTO alembic_version VALUES('0001');
CREATE TABLE bundles (
	id BIGINT NOT NULL, 
	keep_until DOUBLE NOT NULL, 
	PRIMARY KEY (id)
);
INSERT INTO bundles VALUES(5376689834203449571,0.0);
INSERT INTO bundles VALUES(3925111864402707803,0.0);
INSERT INTO bundles VALUES(3850760149670086395,0.0);
INSERT INTO bundles VALUES(244887092797525473,0.0);
INSERT INTO bundles VALUES(8516997204136266565,0.0);
INSERT INTO bundles VALUES(886321776371496394,0.0);
INSERT INTO bundles VALUES(4982375915393128422,0.0);
INSERT INTO bundles VALUES(4296136553019534049,0.0);
INSERT INTO bundles VALUES(1956762452018099684,0.0);
INSERT INTO bundles VALUES(7501720188264639141,0.0);
INSERT INTO bundles VALUES(7018046692176838851,0.0);
INSERT INTO bundles VALUES(7526951004546193730,0.0);
INSERT INTO bundles VALUES(3799353034661545222,0.0);
INSERT INTO bundles VALUES(8789342436238258110,0.0);
INSERT INTO bundles VALUES(7447576865034005393,0.0);
INSERT INTO bundles VALUES(2864151202639671228,0.0);
INSERT INTO bundles VALUES(5318282453427522077,0.0);
INSERT INTO bundles VALUES(721695174828846687,0.0);
CREATE TABLE edits (
	bundle BIGINT NOT NULL, 
	position INTEGER NOT NULL, 
	"transaction" INTEGER NOT NULL, 
	"key" TEXT, 
	action TEXT NOT NULL, 
	item TEXT NOT NULL, 
	PRIMARY KEY (bundle, position)
)
 WITHOUT ROWID

;
INSERT INTO edits VALUES(886321776371496394,0,6,'jan-05','remove','coffee');
INSERT INTO edits VALUES(886321776371496394,1,10,'jan-09','remove','coffee');
INSERT INTO edits VALUES(886321776371496394,2,23,'jan-22','remove','coffee');
INSERT INTO edits VALUES(886321776371496394,3,26,'jan-25','remove','nappies');
INSERT INTO edits VALUES(886321776371496394,4,31,'jan-30','remove','coffee');
INSERT INTO edits VALUES(886321776371496394,5,35,'jan-34','remove','coffee');
INSERT INTO edits VALUES(886321776371496394,6,51,'jan-50','remove','coffee');
INSERT INTO edits VALUES(886321776371496394,7,54,'jan-53','remove','coffee');
INSERT INTO edits VALUES(886321776371496394,8,58,'jan-57','remove','coffee');
INSERT INTO edits VALUES(886321776371496394,9,61,'feb-00','remove','coffee');
INSERT INTO edits VALUES(886321776371496394,10,66,'feb-05','remove','coffee');
INSERT INTO edits VALUES(886321776371496394,11,74,'feb-13','remove','coffee');
INSERT INTO edits VALUES(886321776371496394,12,79,'feb-18','remove','coffee');
INSERT INTO edits VALUES(886321776371496394,13,83,'feb-22','remove','coffee');
INSERT INTO edits VALUES(886321776371496394,14,84,'feb-23','remove','coffee');
INSERT INTO edits VALUES(886321776371496394,15,86,'feb-25','remove','coffee');
INSERT INTO edits VALUES(886321776371496394,16,93,'feb-32','remove','coffee');
INSERT INTO edits VALUES(886321776371496394,17,100,'feb-39','remove','nappies');
INSERT INTO edits VALUES(886321776371496394,18,111,'feb-50','remove','coffee');
INSERT INTO edits VALUES(3850760149670086395,0,6,'jan-05','remove','coffee');
INSERT INTO edits VALUES(3850760149670086395,1,10,'jan-09','remove','coffee');
INSERT INTO edits VALUES(3850760149670086395,2,23,'jan-22','remove','coffee');
INSERT INTO edits VALUES(3850760149670086395,3,26,'jan-25','remove','nappies');
INSERT INTO edits VALUES(3850760149670086395,4,31,'jan-30','remove','coffee');
INSERT INTO edits VALUES(3850760149670086395,5,35,'jan-34','remove','coffee');
INSERT INTO edits VALUES(3850760149670086395,6,51,'jan-50','remove','coffee');
INSERT INTO edits VALUES(3850760149670086395,7,54,'jan-53','remove','coffee');
INSERT INTO edits VALUES(3850760149670086395,8,58,'jan-57','remove','coffee');
CREATE TABLE items (
	bundle BIGINT NOT NULL, 
	position INTEGER NOT NULL, 
	item TEXT NOT NULL, 
	folded TEXT NOT NULL, 
	count INTEGER NOT NULL, 
	PRIMARY KEY (bundle, position)
)
 WITHOUT ROWID

;
INSERT INTO items VALUES(2864151202639671228,0,'randomized p=0.95','randomized p=0.95',60);
INSERT INTO items VALUES(2864151202639671228,1,'milk','milk',33);
INSERT INTO items VALUES(2864151202639671228,2,'nappies','nappies',29);
INSERT INTO items VALUES(2864151202639671228,3,'bread','bread',28);
INSERT INTO items VALUES(2864151202639671228,4,'coffee','coffee',28);
INSERT INTO items VALUES(2864151202639671228,5,'tea','tea',21);
INSERT INTO items VALUES(2864151202639671228,6,'crème fraîche','crème fraîche',16);
INSERT INTO items VALUES(2864151202639671228,7,'rice','rice',13);
INSERT INTO items VALUES(2864151202639671228,8,'apples','apples',10);
INSERT INTO items VALUES(3925111864402707803,0,'milk','milk',33);
INSERT INTO items VALUES(3925111864402707803,1,'nappies','nappies',28);
INSERT INTO items VALUES(3925111864402707803,2,'coffee','coffee',27);
INSERT INTO items VALUES(3925111864402707803,3,'bread','bread',24);
INSERT INTO items VALUES(3925111864402707803,4,'tea','tea',21);
INSERT INTO items VALUES(3925111864402707803,5,'crème fraîche','crème fraîche',13);
INSERT INTO items VALUES(3925111864402707803,6,'rice','rice',10);
INSERT INTO items VALUES(3925111864402707803,7,'apples','apples',8);
INSERT INTO items VALUES(8516997204136266565,0,'nappies','nappies',59);
INSERT INTO items VALUES(8516997204136266565,1,'coffee','coffee',58);
INSERT INTO items VALUES(8516997204136266565,2,'milk','milk',56);
INSERT INTO items VALUES(8516997204136266565,3,'bread','bread',47);
INSERT INTO items VALUES(8516997204136266565,4,'tea','tea',35);
INSERT INTO items VALUES(8516997204136266565,5,'crème fraîche','crème fraîche',29);
INSERT INTO items VALUES(8516997204136266565,6,'rice','rice',19);
INSERT INTO items VALUES(8516997204136266565,7,'apples','apples',16);
CREATE TABLE owners (
	id TEXT NOT NULL, 
	name TEXT NOT NULL, 
	created_at DOUBLE NOT NULL, 
	served_at DOUBLE NOT NULL, 
	PRIMARY KEY (id), 
	UNIQUE (name)
);
INSERT INTO owners VALUES('own_122c8e25ce3eb29f297d7b85','local',1798714892.526005268,1798714917.3049898148);
CREATE TABLE rules (
	bundle BIGINT NOT NULL, 
	position INTEGER NOT NULL, 
	id TEXT NOT NULL, 
	antecedent TEXT NOT NULL, 
	consequent TEXT NOT NULL, 
	count INTEGER NOT NULL, 
	support DOUBLE NOT NULL, 
	confidence DOUBLE NOT NULL, 
	lift DOUBLE NOT NULL, 
	leverage DOUBLE NOT NULL, 
	conviction DOUBLE NOT NULL, 
	PRIMARY KEY (bundle, position)
)
 WITHOUT ROWID

;
INSERT INTO rules VALUES(4982375915393128422,0,'rule_d3e0b0017fc81c0e',replace('[\n"tea"]','\n',char(10)),replace('[\n"milk"]','\n',char(10)),21,0.34999999999999997779,1.0,1.8181818181818181212,0.15750000000000000111,1e999);
INSERT INTO rules VALUES(4982375915393128422,1,'rule_f9c2b95514ff4012',replace('[\n"crème fraîche"]','\n',char(10)),replace('[\n"bread"]','\n',char(10)),13,0.21666666666666667406,1.0,2.5,0.13000000000000000444,1e999);
INSERT INTO rules VALUES(4982375915393128422,2,'rule_2ffbe29071371f8e',replace('[\n"nappies",\n"tea"]','\n',char(10)),replace('[\n"milk"]','\n',char(10)),10,0.16666666666666665741,1.0,1.8181818181818181212,0.074999999999999997224,1e999);
INSERT INTO rules VALUES(4982375915393128422,3,'rule_5d6f2747ff3b0ca5',replace('[\n"coffee",\n"tea"]','\n',char(10)),replace('[\n"milk"]','\n',char(10)),9,0.14999999999999999444,1.0,1.8181818181818181212,0.06750000000000000444,1e999);
INSERT INTO rules VALUES(4982375915393128422,4,'rule_8351309b947230a9',replace('[\n"coffee",\n"crème fraîche"]','\n',char(10)),replace('[\n"bread"]','\n',char(10)),9,0.14999999999999999444,1.0,2.5,0.089999999999999996669,1e999);
INSERT INTO rules VALUES(4982375915393128422,5,'rule_4fe93869675fb6ae',replace('[\n"bread",\n"nappies"]','\n',char(10)),replace('[\n"coffee"]','\n',char(10)),10,0.16666666666666665741,0.90909090909090906063,2.0202020202020203321,0.084166666666666667406,6.0499999999999998223);
INSERT INTO rules VALUES(4982375915393128422,6,'rule_4c97c6f4684df155',replace('[\n"coffee",\n"milk"]','\n',char(10)),replace('[\n"nappies"]','\n',char(10)),12,0.2000000000000000111,0.85714285714285709527,1.8367346938775510611,0.091111111111111114935,3.7333333333333333925);
INSERT INTO rules VALUES(4982375915393128422,7,'rule_03f86720540939ad',replace('[\n"coffee"]','\n',char(10)),replace('[\n"nappies"]','\n',char(10)),23,0.38333333333333335923,0.85185185185185186007,1.825396825396825351,0.17333333333333333925,3.6000000000000000888);
INSERT INTO rules VALUES(4982375915393128422,8,'rule_f2442b576112fc5a',replace('[\n"bread",\n"coffee"]','\n',char(10)),replace('[\n"nappies"]','\n',char(10)),10,0.16666666666666665741,0.83333333333333337034,1.7857142857142858094,0.073333333333333333703,3.2000000000000001776);
INSERT INTO rules VALUES(4982375915393128422,9,'rule_619d74325a55f401',replace('[\n"nappies"]','\n',char(10)),replace('[\n"coffee"]','\n',char(10)),23,0.38333333333333335923,0.82142857142857139685,1.825396825396825351,0.17333333333333333925,3.080000000000000071);
INSERT INTO rules VALUES(4982375915393128422,10,'rule_aa3cd4066e9aaba9',replace('[\n"milk",\n"nappies"]','\n',char(10)),replace('[\n"coffee"]','\n',char(10)),12,0.2000000000000000111,0.8000000000000000444,1.777777777777777679,0.087499999999999994448,2.75);
INSERT INTO rules VALUES(4982375915393128422,11,'rule_3d24d1886404509e',replace('[\n"bread",\n"coffee"]','\n',char(10)),replace('[\n"crème fraîche"]','\n',char(10)),9,0.14999999999999999444,0.75,3.4615384615384616751,0.10666666666666667351,3.1333333333333333037);
INSERT INTO rules VALUES(4982375915393128422,12,'rule_dcd8002a9c993612',replace('[\n"crème fraîche"]','\n',char(10)),replace('[\n"coffee"]','\n',char(10)),9,0.14999999999999999444,0.69230769230769229061,1.5384615384615385469,0.052499999999999998057,1.7875000000000000888);
INSERT INTO rules VALUES(4982375915393128422,13,'rule_ff44faf87de63093',replace('[\n"crème fraîche"]','\n',char(10)),replace('[\n"bread",\n"coffee"]','\n',char(10)),9,0.14999999999999999444,0.69230769230769229061,3.4615384615384616751,0.10666666666666667351,2.6000000000000000888);
INSERT INTO rules VALUES(4982375915393128422,14,'rule_cb23c461a9a2f8bf',replace('[\n"bread",\n"crème fraîche"]','\n',char(10)),replace('[\n"coffee"]','\n',char(10)),9,0.14999999999999999444,0.69230769230769229061,1.5384615384615385469,0.052499999999999998057,1.7875000000000000888);
INSERT INTO rules VALUES(4982375915393128422,15,'rule_3ed624af259c60f5',replace('[\n"milk",\n"nappies"]','\n',char(10)),replace('[\n"tea"]','\n',char(10)),10,0.16666666666666665741,0.66666666666666662965,1.9047619047619046561,0.079166666666666662965,1.9499999999999999555);
INSERT INTO rules VALUES(4982375915393128422,16,'rule_6c496966b3a04e0c',replace('[\n"coffee",\n"milk"]','\n',char(10)),replace('[\n"tea"]','\n',char(10)),9,0.14999999999999999444,0.64285714285714290472,1.8367346938775510611,0.068333333333333329262,1.8200000000000000621);
INSERT INTO rules VALUES(4982375915393128422,17,'rule_e2baf220342d5d75',replace('[\n"milk"]','\n',char(10)),replace('[\n"tea"]','\n',char(10)),21,0.34999999999999997779,0.63636363636363635354,1.8181818181818181212,0.15750000000000000111,1.7875000000000000888);
INSERT INTO rules VALUES(5318282453427522077,0,'rule_d3e0b0017fc81c0e',replace('[\n"tea"]','\n',char(10)),replace('[\n"milk"]','\n',char(10)),20,0.33333333333333331482,1.0,1.8181818181818181212,0.14999999999999999444,1e999);
INSERT INTO rules VALUES(5318282453427522077,1,'rule_03f86720540939ad',replace('[\n"coffee"]','\n',char(10)),replace('[\n"nappies"]','\n',char(10)),25,0.41666666666666668517,0.89285714285714290472,1.8472906403940887454,0.19111111111111112048,4.8222222222222219656);
INSERT INTO rules VALUES(5318282453427522077,2,'rule_619d74325a55f401',replace('[\n"nappies"]','\n',char(10)),replace('[\n"coffee"]','\n',char(10)),25,0.41666666666666668517,0.86206896551724132571,1.8472906403940887454,0.19111111111111112048,3.8666666666666666962);
INSERT INTO rules VALUES(5318282453427522077,3,'rule_e2baf220342d5d75',replace('[\n"milk"]','\n',char(10)),replace('[\n"tea"]','\n',char(10)),20,0.33333333333333331482,0.60606060606060607742,1.8181818181818181212,0.14999999999999999444,1.6923076923076922906);
CREATE TABLE api_keys (
	id TEXT NOT NULL, 
	owner_id TEXT NOT NULL, 
	created_at DOUBLE NOT NULL, 
	name TEXT NOT NULL, 
	sha256 TEXT NOT NULL, 
	scopes JSON NOT NULL, 
	revoked_at DOUBLE, 
	PRIMARY KEY (id), 
	FOREIGN KEY(owner_id) REFERENCES owners (id), 
	UNIQUE (sha256)
);
INSERT INTO api_keys VALUES('key_96b3b0df6d1cc4778e8d9ca2','own_122c8e25ce3eb29f297d7b85',1798714892.5340116023,'first key','577de54cdfb9cb751653bae329744a68cb77b105d73cf6ab2205af67d9ebcf67','["read", "write", "download", "delete", "admin"]',NULL);
INSERT INTO api_keys VALUES('key_f46cc7ce1f03708b28bfddf4','own_122c8e25ce3eb29f297d7b85',1798714913.1890192031,'reading','8ad7366918ee4ac03d1c348ea5c1bf8cb2b5e12f322bc753a0abadd8f79ccf4b','["read"]',NULL);
INSERT INTO api_keys VALUES('key_8b416cd6ac314c4be80c160e','own_122c8e25ce3eb29f297d7b85',1798714913.1940081119,'revoked','493fcc0006a826d909748ecc26e81ddd9a47de1ddcb3d21f266d39764b063368','["read"]',1798714913.2010087967);
CREATE TABLE datasets (
	id TEXT NOT NULL, 
	owner_id TEXT NOT NULL, 
	created_at DOUBLE NOT NULL, 
	parent_id TEXT, 
	root_id TEXT, 
	name TEXT NOT NULL, 
	bundle BIGINT NOT NULL, 
	upload JSON NOT NULL, 
	size BIGINT NOT NULL, 
	PRIMARY KEY (id), 
	FOREIGN KEY(bundle) REFERENCES bundles (id), 
	FOREIGN KEY(owner_id) REFERENCES owners (id), 
	FOREIGN KEY(parent_id) REFERENCES datasets (id) ON DELETE SET NULL, 
	UNIQUE (bundle)
);
INSERT INTO datasets VALUES('ds_62e5e59160d75e6bdbb0fcb2','own_122c8e25ce3eb29f297d7b85',1798714892.7350163459,NULL,NULL,'orders.csv',5376689834203449571,'{"key": "5376689834203449571/upload", "size": 2944, "sha256": "9595fc04bcedff8651125bcbc1d40a922b7192abbc49549d39ee7b4ab4fd5645", "media_type": "application/octet-stream", "extension": ""}',2944);
INSERT INTO datasets VALUES('ds_c0ad0fdea07b5f5870af6e79','own_122c8e25ce3eb29f297d7b85',1798714912.8280072212,'ds_62e5e59160d75e6bdbb0fcb2','ds_62e5e59160d75e6bdbb0fcb2','orders.csv',244887092797525473,'{"key": "244887092797525473/upload", "size": 2856, "sha256": "dcbbce5680890ecff1dbb18bd4e2268bd786f01e6729547d50b75fc333d4a03c", "media_type": "application/octet-stream", "extension": ""}',2856);
INSERT INTO datasets VALUES('ds_63f401596dcf88d6a3dcdd47','own_122c8e25ce3eb29f297d7b85',1798714914.1019895076,NULL,NULL,'noisy.csv',7447576865034005393,'{"key": "7447576865034005393/upload", "size": 1217, "sha256": "84d405406bea6994c1dd7ff2f7632d271095c768dc4ad8d811b3d07e1e719550", "media_type": "application/octet-stream", "extension": ""}',1217);
INSERT INTO datasets VALUES('ds_238f76c3214026b8067bfe23','own_122c8e25ce3eb29f297d7b85',1798714914.5929946899,NULL,NULL,'takings.csv',721695174828846687,'{"key": "721695174828846687/upload", "size": 15, "sha256": "f827e9cd96fd14b061474e1384c8c3894af6b94a4e9f5f4f8131aa9beba65551", "media_type": "application/octet-stream", "extension": ""}',15);
CREATE TABLE events (
	id TEXT NOT NULL, 
	owner_id TEXT NOT NULL, 
	created_at DOUBLE NOT NULL, 
	action TEXT NOT NULL, 
	target TEXT NOT NULL, 
	actor TEXT NOT NULL, 
	PRIMARY KEY (id), 
	FOREIGN KEY(owner_id) REFERENCES owners (id)
);
INSERT INTO events VALUES('evt_6e7ac43995df79db992b59bc','own_122c8e25ce3eb29f297d7b85',1798714892.5330057143,'key.created','key_96b3b0df6d1cc4778e8d9ca2','operator');
INSERT INTO events VALUES('evt_f5f9fb2689fd064cf7091152','own_122c8e25ce3eb29f297d7b85',1798714892.6940188407,'policy.created','pol_cdcda25eccffad8a84bc656a','key_96b3b0df6d1cc4778e8d9ca2');
INSERT INTO events VALUES('evt_9a9944efd637d100d63ba1d0','own_122c8e25ce3eb29f297d7b85',1798714892.7410111427,'dataset.created','ds_62e5e59160d75e6bdbb0fcb2','key_96b3b0df6d1cc4778e8d9ca2');
INSERT INTO events VALUES('evt_599f8df6e72ddafa7584c9da','own_122c8e25ce3eb29f297d7b85',1798714896.8229844569,'job.created','job_79603d61b619314ddbeba5b1','key_96b3b0df6d1cc4778e8d9ca2');
INSERT INTO events VALUES('evt_612a69f4ee032a6e6f8a4c26','own_122c8e25ce3eb29f297d7b85',1798714912.8109886646,'output.downloaded','job_79603d61b619314ddbeba5b1','key_96b3b0df6d1cc4778e8d9ca2');
INSERT INTO events VALUES('evt_5a2b64ddab4cc0fa63806094','own_122c8e25ce3eb29f297d7b85',1798714912.8280072212,'dataset.created','ds_c0ad0fdea07b5f5870af6e79','key_96b3b0df6d1cc4778e8d9ca2');
INSERT INTO events VALUES('evt_d87f5e85718d787f6fadff9f','own_122c8e25ce3eb29f297d7b85',1798714912.9339814186,'job.created','job_8552cf058d13277ef4f6ef78','key_96b3b0df6d1cc4778e8d9ca2');
INSERT INTO events VALUES('evt_34f3aca79ee0e65e46b53d6a','own_122c8e25ce3eb29f297d7b85',1798714913.1709947585,'link.created','link_628e500ffae698d8e7eda105','key_96b3b0df6d1cc4778e8d9ca2');
INSERT INTO events VALUES('evt_3e3a81332493ef36997779ec','own_122c8e25ce3eb29f297d7b85',1798714913.1810128688,'output.downloaded','job_8552cf058d13277ef4f6ef78','link_628e500ffae698d8e7eda105');
INSERT INTO events VALUES('evt_2910fdabc95149d0e41f20cb','own_122c8e25ce3eb29f297d7b85',1798714913.1880135536,'key.created','key_f46cc7ce1f03708b28bfddf4','key_96b3b0df6d1cc4778e8d9ca2');
INSERT INTO events VALUES('evt_9f1ede65f9bdbd4e79b8807f','own_122c8e25ce3eb29f297d7b85',1798714913.1940081119,'key.created','key_8b416cd6ac314c4be80c160e','key_96b3b0df6d1cc4778e8d9ca2');
INSERT INTO events VALUES('evt_f35ae77b94647dd0a9136d7b','own_122c8e25ce3eb29f297d7b85',1798714913.2020144462,'key.revoked','key_8b416cd6ac314c4be80c160e','key_96b3b0df6d1cc4778e8d9ca2');
INSERT INTO events VALUES('evt_d6bfa3f9ae33cc89d6ebf73a','own_122c8e25ce3eb29f297d7b85',1798714913.208009243,'job.created','job_749f67dcef29023967f53076','key_96b3b0df6d1cc4778e8d9ca2');
INSERT INTO events VALUES('evt_683b6a45e769260136782263','own_122c8e25ce3eb29f297d7b85',1798714913.2789804935,'job.created','job_21869fbd49d6db0c3a6cc005','key_96b3b0df6d1cc4778e8d9ca2');
INSERT INTO events VALUES('evt_1fa969754b94de806905d2b9','own_122c8e25ce3eb29f297d7b85',1798714913.3709936141,'job.created','job_ffb4b476200d98e11acb798b','key_96b3b0df6d1cc4778e8d9ca2');
INSERT INTO events VALUES('evt_e0739322bb4d5841043bfb3e','own_122c8e25ce3eb29f297d7b85',1798714913.4640126228,'job.created','job_f19e51ded1d2b7b7125cc123','key_96b3b0df6d1cc4778e8d9ca2');
INSERT INTO events VALUES('evt_471ad187299a72ab7c856d7e','own_122c8e25ce3eb29f297d7b85',1798714913.5680153369,'job.created','job_6856fc506a710bf9052cb9ef','key_96b3b0df6d1cc4778e8d9ca2');
INSERT INTO events VALUES('evt_e8216dca53c72b6fe4fbb8ae','own_122c8e25ce3eb29f297d7b85',1798714913.7880101203,'job.created','job_2b69f1e8d6a745462e7fc88a','key_96b3b0df6d1cc4778e8d9ca2');
INSERT INTO events VALUES('evt_4e016b0a9f744108f760b9a3','own_122c8e25ce3eb29f297d7b85',1798714913.8830006122,'job.created','job_09f48af9cb50350be0fb224d','key_96b3b0df6d1cc4778e8d9ca2');
INSERT INTO events VALUES('evt_a5bbd9a953ccca49cac06ef6','own_122c8e25ce3eb29f297d7b85',1798714913.9769852161,'job.created','job_cd470efdb429c76bbeb21014','key_96b3b0df6d1cc4778e8d9ca2');
INSERT INTO events VALUES('evt_6e3439cc3c276ea3ad072e6b','own_122c8e25ce3eb29f297d7b85',1798714914.0910058021,'output.downloaded','job_cd470efdb429c76bbeb21014','key_96b3b0df6d1cc4778e8d9ca2');
INSERT INTO events VALUES('evt_d5d682f1ac457386a22a9831','own_122c8e25ce3eb29f297d7b85',1798714914.1029953956,'dataset.created','ds_63f401596dcf88d6a3dcdd47','key_96b3b0df6d1cc4778e8d9ca2');
INSERT INTO events VALUES('evt_3cb19fb5ab26f6960d127009','own_122c8e25ce3eb29f297d7b85',1798714914.2939820289,'job.created','job_8e1cab93592517f5d8e9c5ee','key_96b3b0df6d1cc4778e8d9ca2');
INSERT INTO events VALUES('evt_3e9b59e1f00f28eaaf2d7e4c','own_122c8e25ce3eb29f297d7b85',1798714914.3890128135,'job.created','job_f9a67b6dec168074a496dd4a','key_96b3b0df6d1cc4778e8d9ca2');
INSERT INTO events VALUES('evt_770cfed6fc2fe9e0984d7fc1','own_122c8e25ce3eb29f297d7b85',1798714914.5940005778,'dataset.created','ds_238f76c3214026b8067bfe23','key_96b3b0df6d1cc4778e8d9ca2');
INSERT INTO events VALUES('evt_2988f6251ef15972f79acd77','own_122c8e25ce3eb29f297d7b85',1798714914.7929935455,'report.downloaded','job_f9a67b6dec168074a496dd4a','key_96b3b0df6d1cc4778e8d9ca2');
INSERT INTO events VALUES('evt_8751cccc01585dc983bd18f7','own_122c8e25ce3eb29f297d7b85',1798714914.8010001182,'report.downloaded','job_f9a67b6dec168074a496dd4a','key_96b3b0df6d1cc4778e8d9ca2');
INSERT INTO events VALUES('evt_36496755757502add0e93d5c','own_122c8e25ce3eb29f297d7b85',1798714914.8969962596,'report.downloaded','job_cd470efdb429c76bbeb21014','key_96b3b0df6d1cc4778e8d9ca2');
INSERT INTO events VALUES('evt_eb6ddaa6006c902758952fb3','own_122c8e25ce3eb29f297d7b85',1798714914.9029910563,'output.downloaded','job_cd470efdb429c76bbeb21014','key_96b3b0df6d1cc4778e8d9ca2');
INSERT INTO events VALUES('evt_e52f21caa861cd85cec8d907','own_122c8e25ce3eb29f297d7b85',1798714914.9109973906,'report.downloaded','job_09f48af9cb50350be0fb224d','key_96b3b0df6d1cc4778e8d9ca2');
INSERT INTO events VALUES('evt_90b467de1feb836853394255','own_122c8e25ce3eb29f297d7b85',1798714914.9190039634,'report.downloaded','job_2b69f1e8d6a745462e7fc88a','key_96b3b0df6d1cc4778e8d9ca2');
INSERT INTO events VALUES('evt_f75fb3d8d49c2f0eb02dec7c','own_122c8e25ce3eb29f297d7b85',1798714914.9229869842,'output.downloaded','job_2b69f1e8d6a745462e7fc88a','key_96b3b0df6d1cc4778e8d9ca2');
INSERT INTO events VALUES('evt_548d17877ce50717923fd561','own_122c8e25ce3eb29f297d7b85',1798714914.9319992065,'report.downloaded','job_6856fc506a710bf9052cb9ef','key_96b3b0df6d1cc4778e8d9ca2');
INSERT INTO events VALUES('evt_e3d9a8042989ee4466c1e980','own_122c8e25ce3eb29f297d7b85',1798714914.9389996529,'report.downloaded','job_f19e51ded1d2b7b7125cc123','key_96b3b0df6d1cc4778e8d9ca2');
INSERT INTO events VALUES('evt_d52c857967e716a07a2fc78e','own_122c8e25ce3eb29f297d7b85',1798714914.9429826735,'output.downloaded','job_f19e51ded1d2b7b7125cc123','key_96b3b0df6d1cc4778e8d9ca2');
INSERT INTO events VALUES('evt_09b348f44c8992b1735f90eb','own_122c8e25ce3eb29f297d7b85',1798714914.9519948958,'report.downloaded','job_ffb4b476200d98e11acb798b','key_96b3b0df6d1cc4778e8d9ca2');
INSERT INTO events VALUES('evt_1140d17d192e4855efcf960d','own_122c8e25ce3eb29f297d7b85',1798714914.9600014686,'report.downloaded','job_21869fbd49d6db0c3a6cc005','key_96b3b0df6d1cc4778e8d9ca2');
INSERT INTO events VALUES('evt_815e32831123df920159f86b','own_122c8e25ce3eb29f297d7b85',1798714914.9760141372,'report.downloaded','job_8552cf058d13277ef4f6ef78','key_96b3b0df6d1cc4778e8d9ca2');
INSERT INTO events VALUES('evt_aab5b9d12f4aae0e76d43565','own_122c8e25ce3eb29f297d7b85',1798714914.9839804172,'edits.downloaded','job_8552cf058d13277ef4f6ef78','key_96b3b0df6d1cc4778e8d9ca2');
INSERT INTO events VALUES('evt_55732c563ede97d83106ef6f','own_122c8e25ce3eb29f297d7b85',1798714914.9909808635,'output.downloaded','job_8552cf058d13277ef4f6ef78','key_96b3b0df6d1cc4778e8d9ca2');
INSERT INTO events VALUES('evt_c33c150f8949e163f5d7883c','own_122c8e25ce3eb29f297d7b85',1798714914.996010065,'report.downloaded','job_8552cf058d13277ef4f6ef78','key_96b3b0df6d1cc4778e8d9ca2');
INSERT INTO events VALUES('evt_77f2c2a497c28fac587c4eba','own_122c8e25ce3eb29f297d7b85',1798714915.011017084,'report.downloaded','job_79603d61b619314ddbeba5b1','key_96b3b0df6d1cc4778e8d9ca2');
INSERT INTO events VALUES('evt_f2623cc43d8b8a919309d22d','own_122c8e25ce3eb29f297d7b85',1798714915.0160059928,'edits.downloaded','job_79603d61b619314ddbeba5b1','key_96b3b0df6d1cc4778e8d9ca2');
INSERT INTO events VALUES('evt_3ddf408e3ecb8ee215682a66','own_122c8e25ce3eb29f297d7b85',1798714915.0230064392,'output.downloaded','job_79603d61b619314ddbeba5b1','key_96b3b0df6d1cc4778e8d9ca2');
INSERT INTO events VALUES('evt_29f0872786942252da60d82e','own_122c8e25ce3eb29f297d7b85',1798714915.029001236,'report.downloaded','job_79603d61b619314ddbeba5b1','key_96b3b0df6d1cc4778e8d9ca2');
INSERT INTO events VALUES('evt_2e4ae9ca4e746c3218d8643a','own_122c8e25ce3eb29f297d7b85',1798714917.2909884453,'job.created','job_f572885e10d3a7be6085ba19','key_96b3b0df6d1cc4778e8d9ca2');
CREATE TABLE policies (
	id TEXT NOT NULL, 
	owner_id TEXT NOT NULL, 
	created_at DOUBLE NOT NULL, 
	name TEXT NOT NULL, 
	spec JSON NOT NULL, 
	updated_at DOUBLE NOT NULL, 
	PRIMARY KEY (id), 
	FOREIGN KEY(owner_id) REFERENCES owners (id)
);
INSERT INTO policies VALUES('pol_cdcda25eccffad8a84bc656a','own_122c8e25ce3eb29f297d7b85',1798714892.694984436,'Monthly file','{"min_support": 0.15, "min_confidence": 0.6, "sensitive": [{"antecedent": ["nappies"], "consequent": ["coffee"]}], "protect": ["milk"], "keep_columns": ["Customer"], "views": [{"group_by": ["Customer"]}]}',1798714892.694984436);
CREATE TABLE receipts (
	id TEXT NOT NULL, 
	owner_id TEXT NOT NULL, 
	created_at DOUBLE NOT NULL, 
	fingerprint TEXT NOT NULL, 
	made_id TEXT NOT NULL, 
	nonce TEXT NOT NULL, 
	PRIMARY KEY (id), 
	FOREIGN KEY(owner_id) REFERENCES owners (id)
);
CREATE TABLE releases (
	id TEXT NOT NULL, 
	owner_id TEXT NOT NULL, 
	created_at DOUBLE NOT NULL, 
	dataset_id TEXT NOT NULL, 
	lineage TEXT NOT NULL, 
	policy_id TEXT, 
	PRIMARY KEY (id), 
	FOREIGN KEY(owner_id) REFERENCES owners (id)
);
INSERT INTO releases VALUES('job_79603d61b619314ddbeba5b1','own_122c8e25ce3eb29f297d7b85',1798714912.8059997558,'ds_62e5e59160d75e6bdbb0fcb2','ds_62e5e59160d75e6bdbb0fcb2','pol_cdcda25eccffad8a84bc656a');
INSERT INTO releases VALUES('job_8552cf058d13277ef4f6ef78','own_122c8e25ce3eb29f297d7b85',1798714913.1660058497,'ds_c0ad0fdea07b5f5870af6e79','ds_62e5e59160d75e6bdbb0fcb2','pol_cdcda25eccffad8a84bc656a');
CREATE TABLE sign_ins (
	id TEXT NOT NULL, 
	owner_id TEXT NOT NULL, 
	created_at DOUBLE NOT NULL, 
	sha256 TEXT NOT NULL, 
	PRIMARY KEY (id), 
	FOREIGN KEY(owner_id) REFERENCES owners (id), 
	UNIQUE (sha256)
);
INSERT INTO sign_ins VALUES('signin_7558db43e092f72bad47f5fd','own_122c8e25ce3eb29f297d7b85',1798714892.5350174903,'fca4ef03ccb315ee7a259ea6429d7fc5825ecc558c455287e2d33079fc8f2769');
CREATE TABLE webhooks (
	id TEXT NOT NULL, 
	owner_id TEXT NOT NULL, 
	created_at DOUBLE NOT NULL, 
	url TEXT NOT NULL, 
	secret TEXT NOT NULL, 
	last_outcome TEXT, 
	PRIMARY KEY (id), 
	FOREIGN KEY(owner_id) REFERENCES owners (id)
);
CREATE TABLE deliveries (
	id TEXT NOT NULL, 
	webhook_id TEXT NOT NULL, 
	message JSON NOT NULL, 
	attempts INTEGER NOT NULL, 
	due_at DOUBLE NOT NULL, 
	PRIMARY KEY (id), 
	FOREIGN KEY(webhook_id) REFERENCES webhooks (id) ON DELETE CASCADE
);
CREATE TABLE jobs (
	id TEXT NOT NULL, 
	owner_id TEXT NOT NULL, 
	created_at DOUBLE NOT NULL, 
	dataset_id TEXT NOT NULL, 
	after_id TEXT, 
	policy_id TEXT, 
	based_on TEXT, 
	kind TEXT NOT NULL, 
	status TEXT NOT NULL, 
	stage TEXT, 
	progress DOUBLE NOT NULL, 
	attempts INTEGER NOT NULL, 
	bundle BIGINT, 
	due_at DOUBLE NOT NULL, 
	started_at DOUBLE, 
	finished_at DOUBLE, 
	spec JSON NOT NULL, 
	result JSON, 
	error JSON, 
	output JSON, 
	products JSON NOT NULL, 
	report JSON, 
	size BIGINT NOT NULL, 
	PRIMARY KEY (id), 
	CONSTRAINT bundle CHECK ((bundle IS NOT NULL) = (status IN ('running', 'succeeded'))), 
	CONSTRAINT status CHECK (status IN ('queued', 'running', 'succeeded', 'failed', 'cancelled')), 
	FOREIGN KEY(after_id) REFERENCES jobs (id) ON DELETE SET NULL, 
	FOREIGN KEY(bundle) REFERENCES bundles (id), 
	FOREIGN KEY(dataset_id) REFERENCES datasets (id) ON DELETE CASCADE, 
	FOREIGN KEY(owner_id) REFERENCES owners (id), 
	UNIQUE (bundle)
);
INSERT INTO jobs VALUES('job_32d62ad68027b50c3bd62e9e','own_122c8e25ce3eb29f297d7b85',1798714892.7429823875,'ds_62e5e59160d75e6bdbb0fcb2',NULL,NULL,NULL,'read','succeeded',NULL,1.0,1,3925111864402707803,1798714926.4099912643,1798714892.795003891,1798714896.6319978236,'{"transaction": ["Order"], "item": "Item"}','{"layout": "long", "container": "text", "media_type": "text/csv", "extension": ".csv", "reading": {"layout": "long", "transaction": ["Order"], "item": "Item", "other_columns": ["Customer"], "ignore_items": [], "header": true, "skip_rows": 0, "skip_footer": 0, "column_names": [], "blank_keys": "refuse", "container": "text", "delimiter": ",", "item_separator": null, "encoding": "utf-8", "sheet": null, "bins": 4, "binning": "frequency", "bin_edges": [], "recognise": false}, "transactions": 60, "items": 8, "occurrences": 164, "columns": ["Order", "Customer", "Item"], "other_columns": ["Customer"], "preview": [["bread", "coffee", "cr\u00e8me fra\u00eeche", "milk", "nappies"], ["bread"], ["rice"], ["bread", "milk", "tea"], ["bread", "milk", "tea"]], "top_items": [{"item": "milk", "count": 33}, {"item": "nappies", "count": 28}, {"item": "coffee", "count": 27}, {"item": "bread", "count": 24}, {"item": "tea", "count": 21}, {"item": "cr\u00e8me fra\u00eeche", "count": 13}, {"item": "rice", "count": 10}, {"item": "apples", "count": 8}]}',NULL,NULL,'[]','{"first_rows": [["Order", "Customer", "Item"], ["jan-00", "C05", "bread"], ["jan-00", "C05", "coffee"], ["jan-00", "C05", "cr\u00e8me fra\u00eeche"], ["jan-00", "C05", "milk"], ["jan-00", "C05", "nappies"], ["jan-01", "C06", "bread"], ["jan-02", "C59", "rice"], ["jan-03", "C88", "bread"], ["jan-03", "C88", "milk"], ["jan-03", "C88", "tea"], ["jan-04", "C18", "bread"]]}',3388);
INSERT INTO jobs VALUES('job_79603d61b619314ddbeba5b1','own_122c8e25ce3eb29f297d7b85',1798714896.8330025672,'ds_62e5e59160d75e6bdbb0fcb2','job_32d62ad68027b50c3bd62e9e','pol_cdcda25eccffad8a84bc656a',NULL,'sanitize','succeeded',NULL,1.0,1,3850760149670086395,1798714942.6309857368,1798714896.8750059604,1798714912.6700117588,'{"min_support": 0.15, "min_confidence": 0.6, "sensitive": [{"antecedent": ["nappies"], "consequent": ["coffee"]}], "protect": ["milk"], "keep_columns": ["Customer"], "views": [{"group_by": ["Customer"]}]}','{"verified": true, "output_sha256": "fb1e3a1e020684bc253cc320622e375ea77fc3d61870aee41f2dee7f2c2839e1", "counts": {"rules": 18, "surviving": 0, "lost": 2, "unavoidable": 0, "ghost": 2, "damage": 4, "removed": 9, "added": 0}}',NULL,'{"key": "3850760149670086395/output", "size": 2781, "sha256": "fb1e3a1e020684bc253cc320622e375ea77fc3d61870aee41f2dee7f2c2839e1", "media_type": "text/csv", "extension": ".csv"}','["output", "edits", "report"]','{"verified": true, "input_sha256": "9595fc04bcedff8651125bcbc1d40a922b7192abbc49549d39ee7b4ab4fd5645", "output_sha256": "fb1e3a1e020684bc253cc320622e375ea77fc3d61870aee41f2dee7f2c2839e1", "spec": {"min_support": 0.15, "miner": "matrix-apriori", "max_itemsets": 5000000, "min_confidence": 0.6, "max_rules": 5000000, "sensitive": [{"both_ways": false, "antecedent": ["nappies"], "consequent": ["coffee"]}], "margin": 0.1, "protect": ["milk"], "keep_columns": ["Customer"], "views": [{"group_by": ["Customer"], "min_transactions": 100}], "accept_exposure": [], "hider": "balanced", "options": {"effort": "normal", "edits": ["remove"]}, "seed": 2631542573354719}, "transactions_before": 60, "transactions_after": 60, "sensitive": [{"antecedent": ["nappies"], "consequent": ["coffee"], "before": {"count": 23, "support": 0.38333333333333336, "confidence": 0.8214285714285714, "lift": 1.8253968253968254}, "after": {"count": 14, "support": 0.23333333333333334, "confidence": 0.5185185185185185, "lift": 1.6374269005847952}, "margin": 0.1319, "visible_before": true, "hidden": true}], "counts": {"rules": 18, "surviving": 0, "lost": 2, "unavoidable": 0, "ghost": 2, "damage": 4, "removed": 9, "added": 0}, "metrics": {"hiding_failure": 0.0, "misses_cost": 0.11764705882352941, "artifactual_patterns": 0.11764705882352941, "dissimilarity": 0.054878048780487805, "cell_distortion": 0.054878048780487805, "side_effect_factor": 0.11764705882352941, "recovery_factor": 1.0, "accuracy": 0.85, "completeness": 0.8823529411764706, "true_positive_privacy_rate": 0.3333333333333333}, "lost_rules": [{"antecedent": ["bread", "nappies"], "consequent": ["coffee"], "before": {"count": 10, "support": 0.16666666666666666, "confidence": 0.9090909090909091, "lift": 2.0202020202020203}, "after": {"count": 8, "support": 0.13333333333333333, "confidence": 0.7272727272727273, "lift": 2.2966507177033493}}, {"antecedent": ["bread", "coffee"], "consequent": ["nappies"], "before": {"count": 10, "support": 0.16666666666666666, "confidence": 0.8333333333333334, "lift": 1.7857142857142858}, "after": {"count": 8, "support": 0.13333333333333333, "confidence": 0.8, "lift": 1.7777777777777777}}], "ghost_rules": [{"antecedent": ["coffee"], "consequent": ["milk"], "before": {"count": 14, "support": 0.23333333333333334, "confidence": 0.5185185185185185, "lift": 0.9427609427609428}, "after": {"count": 13, "support": 0.21666666666666667, "confidence": 0.6842105263157895, "lift": 1.244019138755981}}, {"antecedent": ["coffee", "nappies"], "consequent": ["milk"], "before": {"count": 12, "support": 0.2, "confidence": 0.5217391304347826, "lift": 0.9486166007905138}, "after": {"count": 11, "support": 0.18333333333333332, "confidence": 0.7857142857142857, "lift": 1.4285714285714286}}], "changed_items": [{"item": "coffee", "before": 27, "after": 19, "share_removed": 0.2962962962962963}, {"item": "nappies", "before": 28, "after": 27, "share_removed": 0.03571428571428571}], "descriptions": {}, "audit": {"passed": true, "rules": [{"antecedent": ["nappies"], "consequent": ["coffee"], "measures": {"count": 14, "support": 0.23333333333333334, "confidence": 0.5185185185185185, "lift": 1.6374269005847952}, "visible": false, "hidden": true, "returns": {"lowered_by": 0.13580246913580246, "min_support": 0.12962962962962962, "min_confidence": 0.5185185185185185, "other_rules": 29, "other_rules_exact": true}, "reverse_visible": true, "more_specific_rules": 1, "more_specific_examples": [{"antecedent": ["milk", "nappies"], "consequent": ["coffee"]}], "views": [{"view": "as mined", "columns": [], "required": true, "verdict": "hidden", "count": 14, "transactions": 60, "confidence": 0.5185185185185185, "visible_in": []}, {"view": "grouped by Customer", "columns": ["Customer"], "required": true, "verdict": "hidden", "count": 12, "transactions": 43, "confidence": 0.5, "visible_in": []}, {"view": "sliced by Customer", "columns": ["Customer"], "required": false, "verdict": "not_applicable", "count": 0, "transactions": 0, "confidence": 0.0, "visible_in": []}]}], "exposing_columns": [], "not_checked": ["What a recipient knows from other sources, or from releases that this one is not based on.", "Measures other than support and confidence: ranking by lift may still point to a hidden rule.", "Views that combine columns, unless declared, and slices under their `min_transactions`.", "Whether a kept column, such as an order''s total, betrays that a row was removed."]}, "columns_left_out": [], "notes": ["The reverse can still be mined of ''nappies => coffee''. Mark with both_ways to hide it too."], "hider_details": {"tracked_damage": 4}, "timings": {"selecting": 0.0, "mining": 0.919, "hiding": 12.404, "writing": 0.006, "verifying": 0.004, "measuring": 0.002, "auditing": 0.002}}',10213);
INSERT INTO jobs VALUES('job_664e253f55c6b0f6a9e3f4ab','own_122c8e25ce3eb29f297d7b85',1798714912.8290131092,'ds_c0ad0fdea07b5f5870af6e79','job_32d62ad68027b50c3bd62e9e',NULL,NULL,'read','succeeded',NULL,1.0,1,8516997204136266565,1798714942.8399968147,1798714912.8399968146,1798714912.9209861755,'{"action": "append"}','{"layout": "long", "container": "text", "media_type": "text/csv", "extension": ".csv", "reading": {"layout": "long", "transaction": ["Order"], "item": "Item", "other_columns": ["Customer"], "ignore_items": [], "header": true, "skip_rows": 0, "skip_footer": 0, "column_names": [], "blank_keys": "refuse", "container": "text", "delimiter": ",", "item_separator": null, "encoding": "utf-8", "sheet": null, "bins": 4, "binning": "frequency", "bin_edges": [], "recognise": false}, "transactions": 120, "items": 8, "occurrences": 319, "columns": ["Order", "Customer", "Item"], "other_columns": ["Customer"], "preview": [["bread", "coffee", "cr\u00e8me fra\u00eeche", "milk", "nappies"], ["bread"], ["rice"], ["bread", "milk", "tea"], ["bread", "milk", "tea"]], "top_items": [{"item": "nappies", "count": 59}, {"item": "coffee", "count": 58}, {"item": "milk", "count": 56}, {"item": "bread", "count": 47}, {"item": "tea", "count": 35}, {"item": "cr\u00e8me fra\u00eeche", "count": 29}, {"item": "rice", "count": 19}, {"item": "apples", "count": 16}]}',NULL,'{"key": "8516997204136266565/output", "size": 5780, "sha256": "15ff11d8a175d3e8d8727604d9730bcf12392204afb8764f446e50d2930f2f33", "media_type": "text/csv", "extension": ".csv"}','["output"]','{"first_rows": [["Order", "Customer", "Item"], ["jan-00", "C05", "bread"], ["jan-00", "C05", "coffee"], ["jan-00", "C05", "cr\u00e8me fra\u00eeche"], ["jan-00", "C05", "milk"], ["jan-00", "C05", "nappies"], ["jan-01", "C06", "bread"], ["jan-02", "C59", "rice"], ["jan-03", "C88", "bread"], ["jan-03", "C88", "milk"], ["jan-03", "C88", "tea"], ["jan-04", "C18", "bread"]]}',9360);
INSERT INTO jobs VALUES('job_8552cf058d13277ef4f6ef78','own_122c8e25ce3eb29f297d7b85',1798714912.9349873066,'ds_c0ad0fdea07b5f5870af6e79','job_664e253f55c6b0f6a9e3f4ab','pol_cdcda25eccffad8a84bc656a','job_79603d61b619314ddbeba5b1','sanitize','succeeded',NULL,1.0,1,886321776371496394,1798714942.9409818649,1798714912.9409818648,1798714913.1289913654,'{"min_support": 0.15, "min_confidence": 0.6, "sensitive": [{"antecedent": ["nappies"], "consequent": ["coffee"]}], "protect": ["milk"], "keep_columns": ["Customer"], "views": [{"group_by": ["Customer"]}]}','{"verified": true, "output_sha256": "919e174d9aa902152fb1d12db6db04feb0adc80d0c43d933375b23b3784899f1", "counts": {"rules": 14, "surviving": 0, "lost": 0, "unavoidable": 0, "ghost": 2, "damage": 2, "removed": 19, "added": 0}}',NULL,'{"key": "886321776371496394/output", "size": 5436, "sha256": "919e174d9aa902152fb1d12db6db04feb0adc80d0c43d933375b23b3784899f1", "media_type": "text/csv", "extension": ".csv"}','["output", "edits", "report"]','{"verified": true, "input_sha256": "15ff11d8a175d3e8d8727604d9730bcf12392204afb8764f446e50d2930f2f33", "output_sha256": "919e174d9aa902152fb1d12db6db04feb0adc80d0c43d933375b23b3784899f1", "spec": {"min_support": 0.15, "miner": "matrix-apriori", "max_itemsets": 5000000, "min_confidence": 0.6, "max_rules": 5000000, "sensitive": [{"both_ways": false, "antecedent": ["nappies"], "consequent": ["coffee"]}], "margin": 0.1, "protect": ["milk"], "keep_columns": ["Customer"], "views": [{"group_by": ["Customer"], "min_transactions": 100}], "accept_exposure": [], "hider": "balanced", "options": {"effort": "normal", "edits": ["remove"]}, "based_on": "job_79603d61b619314ddbeba5b1", "seed": 2631542573354719}, "transactions_before": 120, "transactions_after": 120, "sensitive": [{"antecedent": ["nappies"], "consequent": ["coffee"], "before": {"count": 48, "support": 0.4, "confidence": 0.8135593220338984, "lift": 1.6832261835184104}, "after": {"count": 29, "support": 0.24166666666666667, "confidence": 0.5087719298245614, "lift": 1.4890885750962772}, "margin": 0.1319, "visible_before": true, "hidden": true}], "counts": {"rules": 14, "surviving": 0, "lost": 0, "unavoidable": 0, "ghost": 2, "damage": 2, "removed": 19, "added": 0}, "metrics": {"hiding_failure": 0.0, "misses_cost": 0.0, "artifactual_patterns": 0.13333333333333333, "dissimilarity": 0.05956112852664577, "cell_distortion": 0.05956112852664577, "side_effect_factor": 0.0, "recovery_factor": 1.0, "accuracy": 0.8416666666666667, "completeness": 1.0, "true_positive_privacy_rate": 1.0}, "lost_rules": [], "ghost_rules": [{"antecedent": ["coffee", "nappies"], "consequent": ["milk"], "before": {"count": 23, "support": 0.19166666666666668, "confidence": 0.4791666666666667, "lift": 1.0267857142857142}, "after": {"count": 20, "support": 0.16666666666666666, "confidence": 0.6896551724137931, "lift": 1.477832512315271}}, {"antecedent": ["coffee", "nappies"], "consequent": ["bread"], "before": {"count": 21, "support": 0.175, "confidence": 0.4375, "lift": 1.1170212765957446}, "after": {"count": 18, "support": 0.15, "confidence": 0.6206896551724138, "lift": 1.5847395451210564}}], "changed_items": [{"item": "coffee", "before": 58, "after": 41, "share_removed": 0.29310344827586204}, {"item": "nappies", "before": 59, "after": 57, "share_removed": 0.03389830508474576}], "descriptions": {}, "audit": {"passed": true, "rules": [{"antecedent": ["nappies"], "consequent": ["coffee"], "measures": {"count": 29, "support": 0.24166666666666667, "confidence": 0.5087719298245614, "lift": 1.4890885750962772}, "visible": false, "hidden": true, "returns": {"lowered_by": 0.15204678362573099, "min_support": 0.12719298245614036, "min_confidence": 0.5087719298245614, "other_rules": 34, "other_rules_exact": true}, "reverse_visible": true, "more_specific_rules": 2, "more_specific_examples": [{"antecedent": ["bread", "nappies"], "consequent": ["coffee"]}, {"antecedent": ["milk", "nappies"], "consequent": ["coffee"]}], "views": [{"view": "as mined", "columns": [], "required": true, "verdict": "hidden", "count": 29, "transactions": 120, "confidence": 0.5087719298245614, "visible_in": []}, {"view": "grouped by Customer", "columns": ["Customer"], "required": true, "verdict": "hidden", "count": 22, "transactions": 67, "confidence": 0.5116279069767442, "visible_in": []}, {"view": "sliced by Customer", "columns": ["Customer"], "required": false, "verdict": "not_applicable", "count": 0, "transactions": 0, "confidence": 0.0, "visible_in": []}]}], "exposing_columns": [], "not_checked": ["What a recipient knows from other sources, or from releases that this one is not based on.", "Measures other than support and confidence: ranking by lift may still point to a hidden rule.", "Views that combine columns, unless declared, and slices under their `min_transactions`.", "Whether a kept column, such as an order''s total, betrays that a row was removed."]}, "columns_left_out": [], "notes": ["60 of 120 transactions were released before and are sent the same again. The rules hidden then stay hidden.", "The reverse can still be mined of ''nappies => coffee''. Mark with both_ways to hide it too."], "hider_details": {"tracked_damage": 2}, "timings": {"selecting": 0.002, "mining": 0.004, "hiding": 0.093, "writing": 0.006, "verifying": 0.004, "measuring": 0.002, "auditing": 0.002}}',17976);
INSERT INTO jobs VALUES('job_749f67dcef29023967f53076','own_122c8e25ce3eb29f297d7b85',1798714913.209015131,'ds_62e5e59160d75e6bdbb0fcb2','job_32d62ad68027b50c3bd62e9e',NULL,NULL,'mine','succeeded',NULL,1.0,1,4982375915393128422,1798714943.2169814109,1798714913.216981411,1798714913.269002676,'{"min_support": 0.15, "min_confidence": 0.6}','{"rules": 18}',NULL,NULL,'["rules"]',NULL,2700);
INSERT INTO jobs VALUES('job_21869fbd49d6db0c3a6cc005','own_122c8e25ce3eb29f297d7b85',1798714913.2789804935,'ds_62e5e59160d75e6bdbb0fcb2','job_32d62ad68027b50c3bd62e9e',NULL,NULL,'preview','succeeded',NULL,1.0,1,4296136553019534049,1798714943.2879927158,1798714913.2879927158,1798714913.3530094623,'{"min_support": 0.15, "min_confidence": 0.6, "sensitive": [{"antecedent": ["nappies"], "consequent": ["coffee"]}]}','{"rules": 18, "least_edits": 9, "unavoidable": 0, "selected": 1}',NULL,NULL,'["report"]','{"grid": [{"min_support": 0.6, "min_count": 36, "min_confidence": 0.1, "rules": 0}, {"min_support": 0.6, "min_count": 36, "min_confidence": 0.2, "rules": 0}, {"min_support": 0.6, "min_count": 36, "min_confidence": 0.5, "rules": 0}, {"min_support": 0.6, "min_count": 36, "min_confidence": 0.6, "rules": 0}, {"min_support": 0.6, "min_count": 36, "min_confidence": 0.8, "rules": 0}, {"min_support": 0.6, "min_count": 36, "min_confidence": 0.95, "rules": 0}, {"min_support": 0.4, "min_count": 24, "min_confidence": 0.1, "rules": 0}, {"min_support": 0.4, "min_count": 24, "min_confidence": 0.2, "rules": 0}, {"min_support": 0.4, "min_count": 24, "min_confidence": 0.5, "rules": 0}, {"min_support": 0.4, "min_count": 24, "min_confidence": 0.6, "rules": 0}, {"min_support": 0.4, "min_count": 24, "min_confidence": 0.8, "rules": 0}, {"min_support": 0.4, "min_count": 24, "min_confidence": 0.95, "rules": 0}, {"min_support": 0.2, "min_count": 12, "min_confidence": 0.1, "rules": 18}, {"min_support": 0.2, "min_count": 12, "min_confidence": 0.2, "rules": 18}, {"min_support": 0.2, "min_count": 12, "min_confidence": 0.5, "rules": 12}, {"min_support": 0.2, "min_count": 12, "min_confidence": 0.6, "rules": 7}, {"min_support": 0.2, "min_count": 12, "min_confidence": 0.8, "rules": 6}, {"min_support": 0.2, "min_count": 12, "min_confidence": 0.95, "rules": 2}, {"min_support": 0.15, "min_count": 9, "min_confidence": 0.1, "rules": 52}, {"min_support": 0.15, "min_count": 9, "min_confidence": 0.2, "rules": 52}, {"min_support": 0.15, "min_count": 9, "min_confidence": 0.5, "rules": 23}, {"min_support": 0.15, "min_count": 9, "min_confidence": 0.6, "rules": 18}, {"min_support": 0.15, "min_count": 9, "min_confidence": 0.8, "rules": 11}, {"min_support": 0.15, "min_count": 9, "min_confidence": 0.95, "rules": 5}, {"min_support": 0.1, "min_count": 6, "min_confidence": 0.1, "rules": 116}, {"min_support": 0.1, "min_count": 6, "min_confidence": 0.2, "rules": 113}, {"min_support": 0.1, "min_count": 6, "min_confidence": 0.5, "rules": 54}, {"min_support": 0.1, "min_count": 6, "min_confidence": 0.6, "rules": 43}, {"min_support": 0.1, "min_count": 6, "min_confidence": 0.8, "rules": 19}, {"min_support": 0.1, "min_count": 6, "min_confidence": 0.95, "rules": 10}, {"min_support": 0.05, "min_count": 3, "min_confidence": 0.1, "rules": 487}, {"min_support": 0.05, "min_count": 3, "min_confidence": 0.2, "rules": 385}, {"min_support": 0.05, "min_count": 3, "min_confidence": 0.5, "rules": 188}, {"min_support": 0.05, "min_count": 3, "min_confidence": 0.6, "rules": 146}, {"min_support": 0.05, "min_count": 3, "min_confidence": 0.8, "rules": 75}, {"min_support": 0.05, "min_count": 3, "min_confidence": 0.95, "rules": 61}, {"min_support": 0.02, "min_count": 2, "min_confidence": 0.1, "rules": 879}, {"min_support": 0.02, "min_count": 2, "min_confidence": 0.2, "rules": 715}, {"min_support": 0.02, "min_count": 2, "min_confidence": 0.5, "rules": 364}, {"min_support": 0.02, "min_count": 2, "min_confidence": 0.6, "rules": 307}, {"min_support": 0.02, "min_count": 2, "min_confidence": 0.8, "rules": 140}, {"min_support": 0.02, "min_count": 2, "min_confidence": 0.95, "rules": 126}], "rules": 18, "selected": [{"antecedent": ["nappies"], "consequent": ["coffee"], "measures": {"count": 23, "support": 0.38333333333333336, "confidence": 0.8214285714285714, "lift": 1.8253968253968254}, "visible": true, "least_edits": 9}], "descriptions": {}, "least_edits": 9, "unavoidable": 0, "unavoidable_rules": []}',0);
INSERT INTO jobs VALUES('job_ffb4b476200d98e11acb798b','own_122c8e25ce3eb29f297d7b85',1798714913.3719995021,'ds_62e5e59160d75e6bdbb0fcb2','job_32d62ad68027b50c3bd62e9e',NULL,NULL,'audit','succeeded',NULL,1.0,1,1956762452018099684,1798714943.3810117244,1798714913.3810117244,1798714913.4409995079,'{"min_support": 0.15, "min_confidence": 0.6, "sensitive": [{"antecedent": ["nappies"], "consequent": ["coffee"]}]}','{"passed": false}',NULL,NULL,'["report"]','{"passed": false, "rules": [{"antecedent": ["nappies"], "consequent": ["coffee"], "measures": {"count": 23, "support": 0.38333333333333336, "confidence": 0.8214285714285714, "lift": 1.8253968253968254}, "visible": true, "hidden": false, "returns": {"lowered_by": 0.0, "min_support": 0.15, "min_confidence": 0.6, "other_rules": 17, "other_rules_exact": true}, "reverse_visible": true, "more_specific_rules": 2, "more_specific_examples": [{"antecedent": ["bread", "nappies"], "consequent": ["coffee"]}, {"antecedent": ["milk", "nappies"], "consequent": ["coffee"]}], "views": [{"view": "as mined", "columns": [], "required": true, "verdict": "visible", "count": 23, "transactions": 60, "confidence": 0.8214285714285714, "visible_in": []}, {"view": "grouped by Customer", "columns": ["Customer"], "required": false, "verdict": "visible", "count": 21, "transactions": 43, "confidence": 0.84, "visible_in": []}, {"view": "sliced by Customer", "columns": ["Customer"], "required": false, "verdict": "not_applicable", "count": 0, "transactions": 0, "confidence": 0.0, "visible_in": []}]}], "exposing_columns": ["Customer"], "not_checked": ["What a recipient knows from other sources, or from releases that this one is not based on.", "Measures other than support and confidence: ranking by lift may still point to a hidden rule.", "Views that combine columns, unless declared, and slices under their `min_transactions`.", "Whether a kept column, such as an order''s total, betrays that a row was removed."]}',0);
INSERT INTO jobs VALUES('job_f19e51ded1d2b7b7125cc123','own_122c8e25ce3eb29f297d7b85',1798714913.4650185107,'ds_62e5e59160d75e6bdbb0fcb2','job_32d62ad68027b50c3bd62e9e',NULL,NULL,'share-rules','succeeded',NULL,1.0,1,7501720188264639141,1798714943.4720191955,1798714913.4720191955,1798714913.5489850044,'{"min_support": 0.15, "min_confidence": 0.6, "sensitive": [{"antecedent": ["nappies"], "consequent": ["coffee"]}]}','{"output_sha256": "afbe5a70f34ba8e1f9620b4f9fb92c589f1c1455df937f3530f2438776e702da", "rules": 18, "released": 12}',NULL,'{"key": "7501720188264639141/output", "size": 779, "sha256": "afbe5a70f34ba8e1f9620b4f9fb92c589f1c1455df937f3530f2438776e702da", "media_type": "text/csv", "extension": ".csv"}','["output", "report"]','{"output_sha256": "afbe5a70f34ba8e1f9620b4f9fb92c589f1c1455df937f3530f2438776e702da", "rules": 18, "released": 12, "sensitive": [{"antecedent": ["nappies"], "consequent": ["coffee"]}], "withheld": [["coffee", "nappies"]], "side_effect_factor": 0.2941176470588235, "recovery_factor": 0.0}',779);
INSERT INTO jobs VALUES('job_6856fc506a710bf9052cb9ef','own_122c8e25ce3eb29f297d7b85',1798714913.5680153369,'ds_62e5e59160d75e6bdbb0fcb2','job_32d62ad68027b50c3bd62e9e',NULL,NULL,'compare','succeeded',NULL,1.0,1,7018046692176838851,1798714943.5769872666,1798714913.5769872665,1798714913.7769863605,'{"min_support": 0.15, "min_confidence": 0.6, "sensitive": [{"antecedent": ["nappies"], "consequent": ["coffee"]}], "hiders": ["balanced", "mdsrrc"]}','{"best": "balanced", "hiders": 2}',NULL,NULL,'["report"]','{"input_sha256": "9595fc04bcedff8651125bcbc1d40a922b7192abbc49549d39ee7b4ab4fd5645", "spec": {"min_support": 0.15, "miner": "matrix-apriori", "max_itemsets": 5000000, "min_confidence": 0.6, "max_rules": 5000000, "sensitive": [{"both_ways": false, "antecedent": ["nappies"], "consequent": ["coffee"]}], "margin": 0.1, "protect": [], "keep_columns": [], "views": [], "accept_exposure": [], "hiders": ["balanced", "mdsrrc"], "options": {}, "seed": 2631542573354719}, "ranking": [{"hider": "balanced", "verified": true, "code": null, "message": null, "counts": {"rules": 18, "surviving": 0, "lost": 0, "unavoidable": 0, "ghost": 2, "damage": 2, "removed": 9, "added": 0}, "metrics": {"hiding_failure": 0.0, "misses_cost": 0.0, "artifactual_patterns": 0.10526315789473684, "dissimilarity": 0.054878048780487805, "cell_distortion": 0.054878048780487805, "side_effect_factor": 0.0, "recovery_factor": 1.0, "accuracy": 0.85, "completeness": 1.0, "true_positive_privacy_rate": 1.0}, "edits": 9, "seconds": 0.106, "notes": ["The reverse can still be mined of ''nappies => coffee''. Mark with both_ways to hide it too."]}, {"hider": "mdsrrc", "verified": true, "code": null, "message": null, "counts": {"rules": 18, "surviving": 0, "lost": 11, "unavoidable": 0, "ghost": 0, "damage": 11, "removed": 9, "added": 0}, "metrics": {"hiding_failure": 0.0, "misses_cost": 0.6470588235294118, "artifactual_patterns": 0.0, "dissimilarity": 0.054878048780487805, "cell_distortion": 0.054878048780487805, "side_effect_factor": 0.6470588235294118, "recovery_factor": 1.0, "accuracy": 0.85, "completeness": 0.3529411764705882, "true_positive_privacy_rate": 0.08333333333333333}, "edits": 9, "seconds": 0.01, "notes": ["The reverse can still be mined of ''nappies => coffee''. Mark with both_ways to hide it too."]}]}',0);
INSERT INTO jobs VALUES('job_2b69f1e8d6a745462e7fc88a','own_122c8e25ce3eb29f297d7b85',1798714913.7880101203,'ds_62e5e59160d75e6bdbb0fcb2','job_32d62ad68027b50c3bd62e9e',NULL,NULL,'anonymize','succeeded',NULL,1.0,1,7526951004546193730,1798714943.7960166931,1798714913.796016693,1798714913.8589813709,'{"k": 2, "m": 1}','{"output_sha256": "a65e670afba96ac3ae508bbf1e2d455ba0192278e38b5227285fe5965c07ae07", "smallest_count": 8}',NULL,'{"key": "7526951004546193730/output", "size": 1180, "sha256": "a65e670afba96ac3ae508bbf1e2d455ba0192278e38b5227285fe5965c07ae07", "media_type": "text/csv", "extension": ".csv"}','["output", "report"]','{"output_sha256": "a65e670afba96ac3ae508bbf1e2d455ba0192278e38b5227285fe5965c07ae07", "k": 2, "m": 1, "smallest_count": 8, "transactions_before": 60, "transactions_after": 60, "items_before": 8, "items_after": 8, "generalised": {}, "suppressed": [], "share_generalised": 0.0, "share_suppressed": 0.0}',1180);
INSERT INTO jobs VALUES('job_09f48af9cb50350be0fb224d','own_122c8e25ce3eb29f297d7b85',1798714913.8840065002,'ds_62e5e59160d75e6bdbb0fcb2','job_32d62ad68027b50c3bd62e9e',NULL,NULL,'count','succeeded',NULL,1.0,1,3799353034661545222,1798714943.8949899673,1798714913.8949899673,1798714913.9530062675,'{"itemsets": [["tea", "milk"]]}','{"itemsets": 1}',NULL,NULL,'["report"]','{"counts": [21]}',0);
INSERT INTO jobs VALUES('job_cd470efdb429c76bbeb21014','own_122c8e25ce3eb29f297d7b85',1798714913.9769852161,'ds_62e5e59160d75e6bdbb0fcb2','job_32d62ad68027b50c3bd62e9e',NULL,NULL,'randomize','succeeded',NULL,1.0,1,8789342436238258110,1798714943.9859974384,1798714913.9859974384,1798714914.0809879303,'{"min_support": 0.15, "p": 0.95}','{"output_sha256": "84d405406bea6994c1dd7ff2f7632d271095c768dc4ad8d811b3d07e1e719550", "odds_per_cell": 18.999999999999982}',NULL,'{"key": "8789342436238258110/output", "size": 1217, "sha256": "84d405406bea6994c1dd7ff2f7632d271095c768dc4ad8d811b3d07e1e719550", "media_type": "text/csv", "extension": ".csv"}','["output", "report"]','{"output_sha256": "84d405406bea6994c1dd7ff2f7632d271095c768dc4ad8d811b3d07e1e719550", "p": 0.95, "transactions": 60, "items": 8, "odds_per_cell": 18.999999999999982, "true_share": 0.8820224719101124, "frequent_itemsets": 23, "accuracy": [{"estimator": "unbiased", "found": 22, "missed": 4, "spurious": 3, "support_error": 0.09384392199037508}, {"estimator": "em", "found": 22, "missed": 4, "spurious": 3, "support_error": 0.09384392199037508}]}',1217);
INSERT INTO jobs VALUES('job_beb94da5a6ea131ec492e9a8','own_122c8e25ce3eb29f297d7b85',1798714914.1029953956,'ds_63f401596dcf88d6a3dcdd47',NULL,NULL,NULL,'read','succeeded',NULL,1.0,1,2864151202639671228,1798714944.1110017299,1798714914.1110017299,1798714914.2650141716,'{}','{"layout": "onehot", "container": "text", "media_type": "text/csv", "extension": ".csv", "reading": {"layout": "onehot", "transaction": [], "item": null, "other_columns": [], "ignore_items": [], "header": true, "skip_rows": 0, "skip_footer": 0, "column_names": [], "blank_keys": "refuse", "container": "text", "delimiter": ",", "item_separator": null, "encoding": "utf-8", "sheet": null, "bins": 4, "binning": "frequency", "bin_edges": [], "recognise": false}, "transactions": 60, "items": 9, "occurrences": 238, "columns": ["randomized p=0.95", "apples", "bread", "coffee", "cr\u00e8me fra\u00eeche", "milk", "nappies", "rice", "tea"], "other_columns": [], "preview": [["coffee", "milk", "nappies", "randomized p=0.95"], ["apples", "milk", "randomized p=0.95", "tea"], ["coffee", "nappies", "randomized p=0.95"], ["milk", "randomized p=0.95"], ["milk", "randomized p=0.95"]], "top_items": [{"item": "randomized p=0.95", "count": 60}, {"item": "milk", "count": 33}, {"item": "nappies", "count": 29}, {"item": "bread", "count": 28}, {"item": "coffee", "count": 28}, {"item": "tea", "count": 21}, {"item": "cr\u00e8me fra\u00eeche", "count": 16}, {"item": "rice", "count": 13}, {"item": "apples", "count": 10}]}',NULL,NULL,'[]','{"first_rows": [["randomized p=0.95", "apples", "bread", "coffee", "cr\u00e8me fra\u00eeche", "milk", "nappies", "rice", "tea"], ["1", "0", "0", "1", "0", "1", "1", "0", "0"], ["1", "1", "0", "0", "0", "1", "0", "0", "1"], ["1", "0", "0", "1", "0", "0", "1", "0", "0"], ["1", "0", "0", "0", "0", "1", "0", "0", "0"], ["1", "0", "0", "0", "0", "1", "0", "0", "0"], ["1", "0", "1", "0", "0", "0", "0", "0", "1"], ["1", "0", "1", "0", "0", "0", "0", "0", "0"], ["1", "0", "1", "0", "1", "0", "1", "0", "0"], ["1", "0", "0", "0", "0", "1", "0", "0", "0"], ["1", "0", "1", "0", "1", "1", "0", "0", "0"], ["1", "1", "1", "1", "1", "1", "1", "1", "0"]]}',3983);
INSERT INTO jobs VALUES('job_8e1cab93592517f5d8e9c5ee','own_122c8e25ce3eb29f297d7b85',1798714914.2939820289,'ds_63f401596dcf88d6a3dcdd47','job_beb94da5a6ea131ec492e9a8',NULL,NULL,'mine-randomized','succeeded',NULL,1.0,1,5318282453427522077,1798714944.3050060272,1798714914.3050060272,1798714914.3680109977,'{"min_support": 0.3, "min_confidence": 0.6}','{"rules": 4}',NULL,NULL,'["rules"]',NULL,600);
INSERT INTO jobs VALUES('job_f9a67b6dec168074a496dd4a','own_122c8e25ce3eb29f297d7b85',1798714914.3890128135,'ds_62e5e59160d75e6bdbb0fcb2','job_32d62ad68027b50c3bd62e9e',NULL,NULL,'sanitize','failed',NULL,0.0,1,NULL,1798714944.3950076103,1798714914.3950076102,1798714914.5699813365,'{"min_support": 0.15, "min_confidence": 0.6, "sensitive": [{"antecedent": ["nappies"], "consequent": ["coffee"]}], "max_edits": 1, "based_on": false}',NULL,'{"code": "not_hidden", "detail": "Could not hide ''nappies => coffee''. nappies => coffee cannot be hidden: `max_edits` allows too few edits."}',NULL,'["report"]','{"verified": false, "input_sha256": "9595fc04bcedff8651125bcbc1d40a922b7192abbc49549d39ee7b4ab4fd5645", "output_sha256": null, "spec": {"min_support": 0.15, "miner": "matrix-apriori", "max_itemsets": 5000000, "min_confidence": 0.6, "max_rules": 5000000, "sensitive": [{"both_ways": false, "antecedent": ["nappies"], "consequent": ["coffee"]}], "margin": 0.1, "protect": [], "keep_columns": [], "views": [], "accept_exposure": [], "max_edits": 1, "hider": "balanced", "options": {"effort": "normal", "edits": ["remove"]}, "based_on": false, "seed": 2631542573354719}, "transactions_before": 60, "transactions_after": 60, "sensitive": [{"antecedent": ["nappies"], "consequent": ["coffee"], "before": {"count": 23, "support": 0.38333333333333336, "confidence": 0.8214285714285714, "lift": 1.8253968253968254}, "after": {"count": 22, "support": 0.36666666666666664, "confidence": 0.7857142857142857, "lift": 1.8131868131868132}, "margin": 0.1319, "visible_before": true, "hidden": false}], "counts": {"rules": 18, "surviving": 1, "lost": 0, "unavoidable": 0, "ghost": 0, "damage": 0, "removed": 1, "added": 0}, "metrics": {"hiding_failure": 1.0, "misses_cost": 0.0, "artifactual_patterns": 0.0, "dissimilarity": 0.006097560975609756, "cell_distortion": 0.006097560975609756, "side_effect_factor": 0.0, "recovery_factor": 1.0, "accuracy": 0.9833333333333333, "completeness": 1.0, "true_positive_privacy_rate": 1.0}, "lost_rules": [], "ghost_rules": [], "changed_items": [{"item": "coffee", "before": 27, "after": 26, "share_removed": 0.037037037037037035}], "descriptions": {}, "audit": {"passed": false, "rules": [{"antecedent": ["nappies"], "consequent": ["coffee"], "measures": {"count": 22, "support": 0.36666666666666664, "confidence": 0.7857142857142857, "lift": 1.8131868131868132}, "visible": true, "hidden": false, "returns": {"lowered_by": 0.0, "min_support": 0.15, "min_confidence": 0.6, "other_rules": 17, "other_rules_exact": true}, "reverse_visible": true, "more_specific_rules": 2, "more_specific_examples": [{"antecedent": ["bread", "nappies"], "consequent": ["coffee"]}, {"antecedent": ["milk", "nappies"], "consequent": ["coffee"]}], "views": [{"view": "as mined", "columns": [], "required": true, "verdict": "visible", "count": 22, "transactions": 60, "confidence": 0.7857142857142857, "visible_in": []}]}], "exposing_columns": [], "not_checked": ["What a recipient knows from other sources, or from releases that this one is not based on.", "Measures other than support and confidence: ranking by lift may still point to a hidden rule."]}, "columns_left_out": ["Customer"], "notes": ["nappies => coffee cannot be hidden: `max_edits` allows too few edits.", "The reverse can still be mined of ''nappies => coffee''. Mark with both_ways to hide it too."], "hider_details": {"tracked_damage": 0}, "timings": {"selecting": 0.0, "mining": 0.001, "hiding": 0.089, "writing": 0.005, "verifying": 0.005, "measuring": 0.001, "auditing": 0.002}}',0);
INSERT INTO jobs VALUES('job_30efe77fba48fa3e96ffcb03','own_122c8e25ce3eb29f297d7b85',1798714914.5940005778,'ds_238f76c3214026b8067bfe23',NULL,NULL,NULL,'read','failed',NULL,0.0,1,NULL,1798714944.6049842834,1798714914.6049842834,1798714914.6660180091,'{"transaction": ["Order"], "item": "Item"}',NULL,'{"code": "unreadable_file", "detail": "`transaction`: there is no column ''Order''; the columns are ''Till'', ''Total''"}',NULL,'["report"]','{"first_rows": [["Till", "Total"], ["1", "2"]]}',0);
INSERT INTO jobs VALUES('job_f572885e10d3a7be6085ba19','own_122c8e25ce3eb29f297d7b85',1798714917.2930002212,'ds_c0ad0fdea07b5f5870af6e79','job_664e253f55c6b0f6a9e3f4ab','pol_cdcda25eccffad8a84bc656a','job_79603d61b619314ddbeba5b1','sanitize','queued',NULL,0.0,0,NULL,0.0,NULL,NULL,'{"min_support": 0.15, "min_confidence": 0.6, "sensitive": [{"antecedent": ["nappies"], "consequent": ["coffee"]}], "protect": ["milk"], "keep_columns": ["Customer"], "views": [{"group_by": ["Customer"]}]}',NULL,NULL,NULL,'[]',NULL,0);
CREATE TABLE links (
	id TEXT NOT NULL, 
	owner_id TEXT NOT NULL, 
	created_at DOUBLE NOT NULL, 
	job_id TEXT NOT NULL, 
	sha256 TEXT NOT NULL, 
	expires_at DOUBLE NOT NULL, 
	downloads INTEGER NOT NULL, 
	PRIMARY KEY (id), 
	FOREIGN KEY(job_id) REFERENCES jobs (id) ON DELETE CASCADE, 
	FOREIGN KEY(owner_id) REFERENCES owners (id), 
	UNIQUE (sha256)
);
INSERT INTO links VALUES('link_628e500ffae698d8e7eda105','own_122c8e25ce3eb29f297d7b85',1798714913.1720006465,'job_8552cf058d13277ef4f6ef78','c48263576578f194d95ac800cbb296b675551f0f75169e823d5b4c0f5836a176',7258118400.0,1);
CREATE INDEX ix_api_keys_owner_id_created_at ON api_keys (owner_id, created_at);
CREATE INDEX ix_datasets_owner_id_created_at ON datasets (owner_id, created_at);
CREATE INDEX ix_datasets_parent_id ON datasets (parent_id);
CREATE INDEX ix_events_owner_id_created_at ON events (owner_id, created_at);
CREATE INDEX ix_policies_owner_id_created_at ON policies (owner_id, created_at);
CREATE INDEX ix_receipts_created_at ON receipts (created_at);
CREATE INDEX ix_releases_owner_id_created_at ON releases (owner_id, created_at);
CREATE INDEX ix_webhooks_owner_id_created_at ON webhooks (owner_id, created_at);
CREATE INDEX ix_deliveries_due_at ON deliveries (due_at);
CREATE INDEX ix_deliveries_webhook_id ON deliveries (webhook_id);
CREATE INDEX ix_jobs_after_id ON jobs (after_id);
CREATE INDEX ix_jobs_dataset_id_kind ON jobs (dataset_id, kind);
CREATE INDEX ix_jobs_owner_id_created_at ON jobs (owner_id, created_at);
CREATE INDEX ix_jobs_status_due_at ON jobs (status, due_at);
CREATE INDEX ix_links_job_id ON links (job_id);
COMMIT;
