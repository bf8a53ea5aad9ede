PRAGMA foreign_keys=OFF;
BEGIN TRANSACTION;
CREATE TABLE alembic_version (
	version_num VARCHAR(32) NOT NULL, 
	CONSTRAINT alembic_version_pkc PRIMARY KEY (version_num)
);
INSERT INTO alembic_version VALUES('0008');
CREATE TABLE bundles (
	id BIGINT NOT NULL, 
	keep_until DOUBLE NOT NULL, 
	PRIMARY KEY (id)
);
INSERT INTO bundles VALUES(8426144756359395252,0.0);
INSERT INTO bundles VALUES(8051280922543829829,0.0);
INSERT INTO bundles VALUES(5921969292563507731,0.0);
INSERT INTO bundles VALUES(7890316208616611843,0.0);
INSERT INTO bundles VALUES(568138318732346579,0.0);
INSERT INTO bundles VALUES(4215191351863182969,0.0);
INSERT INTO bundles VALUES(5967545711373006411,0.0);
INSERT INTO bundles VALUES(2971835767212637890,0.0);
INSERT INTO bundles VALUES(8311089338484649227,0.0);
INSERT INTO bundles VALUES(9112630911444701330,0.0);
INSERT INTO bundles VALUES(2203212016659472896,0.0);
INSERT INTO bundles VALUES(1390446648138502383,0.0);
INSERT INTO bundles VALUES(1880091751177625244,0.0);
INSERT INTO bundles VALUES(1435113839308719417,0.0);
INSERT INTO bundles VALUES(4090463935838980775,0.0);
CREATE TABLE edits (
	bundle BIGINT NOT NULL, 
	position INTEGER NOT NULL, 
	"transaction" INTEGER NOT NULL, 
	"key" TEXT, 
	action TEXT NOT NULL, 
	item TEXT NOT NULL, to_transaction INTEGER, to_key TEXT, 
	PRIMARY KEY (bundle, position)
)
 WITHOUT ROWID

;
INSERT INTO edits VALUES(2203212016659472896,0,7,'o060006','move','roast',23,'o060022');
INSERT INTO edits VALUES(2203212016659472896,1,11,'o060010','move','roast',95,'o060094');
INSERT INTO edits VALUES(2203212016659472896,2,36,'o060035','move','roast',69,'o060068');
INSERT INTO edits VALUES(2203212016659472896,3,37,'o060036','move','roast',117,'o060116');
INSERT INTO edits VALUES(2203212016659472896,4,38,'o060037','move','roast',83,'o060082');
INSERT INTO edits VALUES(2203212016659472896,5,59,'o060058','move','roast',66,'o060065');
INSERT INTO edits VALUES(2203212016659472896,6,63,'o060062','move','roast',101,'o060100');
INSERT INTO edits VALUES(2203212016659472896,7,75,'o060074','move','roast',150,'o060149');
INSERT INTO edits VALUES(2203212016659472896,8,79,'o060078','move','roast',28,'o060027');
INSERT INTO edits VALUES(2203212016659472896,9,96,'o060095','move','roast',56,'o060055');
INSERT INTO edits VALUES(2203212016659472896,10,114,'o060113','move','roast',128,'o060127');
INSERT INTO edits VALUES(2203212016659472896,11,125,'o060124','move','roast',244,'o060243');
INSERT INTO edits VALUES(2203212016659472896,12,133,'o060132','move','roast',29,'o060028');
INSERT INTO edits VALUES(2203212016659472896,13,163,'o060162','move','roast',148,'o060147');
INSERT INTO edits VALUES(2203212016659472896,14,177,'o060176','move','roast',55,'o060054');
INSERT INTO edits VALUES(2203212016659472896,15,183,'o060182','move','roast',216,'o060215');
INSERT INTO edits VALUES(2203212016659472896,16,191,'o060190','move','roast',100,'o060099');
INSERT INTO edits VALUES(2203212016659472896,17,201,'o060200','move','roast',257,'o060256');
INSERT INTO edits VALUES(2203212016659472896,18,205,'o060204','move','roast',218,'o060217');
INSERT INTO edits VALUES(2203212016659472896,19,209,'o060208','move','roast',9,'o060008');
INSERT INTO edits VALUES(2203212016659472896,20,210,'o060209','move','roast',82,'o060081');
INSERT INTO edits VALUES(2203212016659472896,21,226,'o060225','move','roast',49,'o060048');
INSERT INTO edits VALUES(2203212016659472896,22,227,'o060226','move','roast',181,'o060180');
INSERT INTO edits VALUES(2203212016659472896,23,237,'o060236','move','roast',108,'o060107');
INSERT INTO edits VALUES(2203212016659472896,24,249,'o060248','move','roast',19,'o060018');
INSERT INTO edits VALUES(2203212016659472896,25,269,'o060268','move','roast',251,'o060250');
INSERT INTO edits VALUES(2203212016659472896,26,273,'o060272','move','roast',113,'o060112');
INSERT INTO edits VALUES(4215191351863182969,0,23,'o020022','move','roast',57,'o020056');
INSERT INTO edits VALUES(4215191351863182969,1,25,'o020024','move','crib',121,'o020120');
INSERT INTO edits VALUES(4215191351863182969,2,77,'o020076','move','crib',99,'o020098');
INSERT INTO edits VALUES(4215191351863182969,3,125,'o020124','move','crib',67,'o020066');
INSERT INTO edits VALUES(4215191351863182969,4,130,'o020129','move','crib',136,'o020135');
INSERT INTO edits VALUES(4215191351863182969,5,134,'o020133','move','crib',73,'o020072');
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
INSERT INTO items VALUES(568138318732346579,0,'item00','item00',44);
INSERT INTO items VALUES(568138318732346579,1,'item01','item01',35);
INSERT INTO items VALUES(568138318732346579,2,'item05','item05',30);
INSERT INTO items VALUES(568138318732346579,3,'item02','item02',27);
INSERT INTO items VALUES(568138318732346579,4,'item04','item04',23);
INSERT INTO items VALUES(568138318732346579,5,'item03','item03',20);
INSERT INTO items VALUES(568138318732346579,6,'item07','item07',20);
INSERT INTO items VALUES(568138318732346579,7,'wipes','wipes',18);
INSERT INTO items VALUES(568138318732346579,8,'bib','bib',16);
INSERT INTO items VALUES(568138318732346579,9,'item06','item06',16);
INSERT INTO items VALUES(568138318732346579,10,'item12','item12',15);
INSERT INTO items VALUES(568138318732346579,11,'item13','item13',15);
INSERT INTO items VALUES(568138318732346579,12,'roast','roast',15);
INSERT INTO items VALUES(568138318732346579,13,'item08','item08',14);
INSERT INTO items VALUES(568138318732346579,14,'item11','item11',14);
INSERT INTO items VALUES(568138318732346579,15,'item10','item10',13);
INSERT INTO items VALUES(568138318732346579,16,'item15','item15',13);
INSERT INTO items VALUES(568138318732346579,17,'item29','item29',13);
INSERT INTO items VALUES(568138318732346579,18,'crib','crib',12);
INSERT INTO items VALUES(568138318732346579,19,'item17','item17',11);
INSERT INTO items VALUES(568138318732346579,20,'item21','item21',11);
INSERT INTO items VALUES(568138318732346579,21,'item40','item40',11);
INSERT INTO items VALUES(568138318732346579,22,'rattle','rattle',11);
INSERT INTO items VALUES(568138318732346579,23,'item16','item16',10);
INSERT INTO items VALUES(568138318732346579,24,'item18','item18',10);
INSERT INTO items VALUES(568138318732346579,25,'item36','item36',10);
INSERT INTO items VALUES(568138318732346579,26,'item09','item09',9);
INSERT INTO items VALUES(568138318732346579,27,'item19','item19',9);
INSERT INTO items VALUES(568138318732346579,28,'item24','item24',9);
INSERT INTO items VALUES(568138318732346579,29,'item22','item22',8);
INSERT INTO items VALUES(568138318732346579,30,'item25','item25',7);
INSERT INTO items VALUES(568138318732346579,31,'item27','item27',7);
INSERT INTO items VALUES(568138318732346579,32,'item38','item38',7);
INSERT INTO items VALUES(568138318732346579,33,'item41','item41',7);
INSERT INTO items VALUES(568138318732346579,34,'item44','item44',7);
INSERT INTO items VALUES(568138318732346579,35,'item23','item23',6);
INSERT INTO items VALUES(568138318732346579,36,'item30','item30',6);
INSERT INTO items VALUES(568138318732346579,37,'item56','item56',6);
INSERT INTO items VALUES(568138318732346579,38,'item14','item14',5);
INSERT INTO items VALUES(568138318732346579,39,'item39','item39',5);
INSERT INTO items VALUES(568138318732346579,40,'item48','item48',5);
INSERT INTO items VALUES(568138318732346579,41,'item52','item52',5);
INSERT INTO items VALUES(568138318732346579,42,'item55','item55',5);
INSERT INTO items VALUES(568138318732346579,43,'item57','item57',5);
INSERT INTO items VALUES(568138318732346579,44,'item58','item58',5);
INSERT INTO items VALUES(568138318732346579,45,'item20','item20',4);
INSERT INTO items VALUES(568138318732346579,46,'item26','item26',4);
INSERT INTO items VALUES(568138318732346579,47,'item31','item31',4);
INSERT INTO items VALUES(568138318732346579,48,'item33','item33',4);
INSERT INTO items VALUES(568138318732346579,49,'item45','item45',4);
INSERT INTO items VALUES(568138318732346579,50,'item28','item28',3);
INSERT INTO items VALUES(568138318732346579,51,'item32','item32',3);
INSERT INTO items VALUES(568138318732346579,52,'item34','item34',3);
INSERT INTO items VALUES(568138318732346579,53,'item37','item37',3);
INSERT INTO items VALUES(568138318732346579,54,'item43','item43',3);
INSERT INTO items VALUES(568138318732346579,55,'item47','item47',3);
INSERT INTO items VALUES(568138318732346579,56,'item49','item49',3);
INSERT INTO items VALUES(568138318732346579,57,'item50','item50',3);
INSERT INTO items VALUES(568138318732346579,58,'item51','item51',3);
INSERT INTO items VALUES(568138318732346579,59,'item42','item42',2);
INSERT INTO items VALUES(568138318732346579,60,'item53','item53',2);
INSERT INTO items VALUES(568138318732346579,61,'item59','item59',2);
INSERT INTO items VALUES(568138318732346579,62,'item46','item46',1);
INSERT INTO items VALUES(568138318732346579,63,'item54','item54',1);
INSERT INTO items VALUES(9112630911444701330,0,'item00','item00',70);
INSERT INTO items VALUES(9112630911444701330,1,'item01','item01',59);
INSERT INTO items VALUES(9112630911444701330,2,'item03','item03',54);
INSERT INTO items VALUES(9112630911444701330,3,'item02','item02',50);
INSERT INTO items VALUES(9112630911444701330,4,'item05','item05',42);
INSERT INTO items VALUES(9112630911444701330,5,'item09','item09',37);
INSERT INTO items VALUES(9112630911444701330,6,'rattle','rattle',37);
INSERT INTO items VALUES(9112630911444701330,7,'wipes','wipes',37);
INSERT INTO items VALUES(9112630911444701330,8,'item07','item07',36);
INSERT INTO items VALUES(9112630911444701330,9,'crib','crib',35);
INSERT INTO items VALUES(9112630911444701330,10,'item04','item04',32);
INSERT INTO items VALUES(9112630911444701330,11,'roast','roast',32);
INSERT INTO items VALUES(9112630911444701330,12,'bib','bib',31);
INSERT INTO items VALUES(9112630911444701330,13,'item06','item06',30);
INSERT INTO items VALUES(9112630911444701330,14,'item10','item10',29);
INSERT INTO items VALUES(9112630911444701330,15,'item11','item11',29);
INSERT INTO items VALUES(9112630911444701330,16,'item14','item14',23);
INSERT INTO items VALUES(9112630911444701330,17,'item16','item16',22);
INSERT INTO items VALUES(9112630911444701330,18,'item08','item08',21);
INSERT INTO items VALUES(9112630911444701330,19,'item13','item13',21);
INSERT INTO items VALUES(9112630911444701330,20,'item20','item20',17);
INSERT INTO items VALUES(9112630911444701330,21,'item21','item21',17);
INSERT INTO items VALUES(9112630911444701330,22,'item12','item12',16);
INSERT INTO items VALUES(9112630911444701330,23,'item34','item34',16);
INSERT INTO items VALUES(9112630911444701330,24,'item19','item19',15);
INSERT INTO items VALUES(9112630911444701330,25,'item30','item30',15);
INSERT INTO items VALUES(9112630911444701330,26,'item37','item37',15);
INSERT INTO items VALUES(9112630911444701330,27,'item38','item38',15);
INSERT INTO items VALUES(9112630911444701330,28,'item15','item15',14);
INSERT INTO items VALUES(9112630911444701330,29,'item18','item18',14);
INSERT INTO items VALUES(9112630911444701330,30,'item24','item24',14);
INSERT INTO items VALUES(9112630911444701330,31,'item25','item25',14);
INSERT INTO items VALUES(9112630911444701330,32,'item31','item31',13);
INSERT INTO items VALUES(9112630911444701330,33,'item33','item33',13);
INSERT INTO items VALUES(9112630911444701330,34,'item59','item59',13);
INSERT INTO items VALUES(9112630911444701330,35,'item17','item17',12);
INSERT INTO items VALUES(9112630911444701330,36,'item32','item32',12);
INSERT INTO items VALUES(9112630911444701330,37,'item40','item40',12);
INSERT INTO items VALUES(9112630911444701330,38,'item23','item23',11);
INSERT INTO items VALUES(9112630911444701330,39,'item48','item48',11);
INSERT INTO items VALUES(9112630911444701330,40,'item57','item57',11);
INSERT INTO items VALUES(9112630911444701330,41,'item22','item22',10);
INSERT INTO items VALUES(9112630911444701330,42,'item35','item35',10);
INSERT INTO items VALUES(9112630911444701330,43,'item52','item52',10);
INSERT INTO items VALUES(9112630911444701330,44,'item26','item26',9);
INSERT INTO items VALUES(9112630911444701330,45,'item27','item27',9);
INSERT INTO items VALUES(9112630911444701330,46,'item28','item28',9);
INSERT INTO items VALUES(9112630911444701330,47,'item29','item29',9);
INSERT INTO items VALUES(9112630911444701330,48,'item36','item36',9);
INSERT INTO items VALUES(9112630911444701330,49,'item39','item39',8);
INSERT INTO items VALUES(9112630911444701330,50,'item41','item41',8);
INSERT INTO items VALUES(9112630911444701330,51,'item45','item45',8);
INSERT INTO items VALUES(9112630911444701330,52,'item54','item54',8);
INSERT INTO items VALUES(9112630911444701330,53,'item56','item56',8);
INSERT INTO items VALUES(9112630911444701330,54,'item42','item42',7);
INSERT INTO items VALUES(9112630911444701330,55,'item44','item44',7);
INSERT INTO items VALUES(9112630911444701330,56,'item51','item51',7);
INSERT INTO items VALUES(9112630911444701330,57,'item43','item43',6);
INSERT INTO items VALUES(9112630911444701330,58,'item49','item49',6);
INSERT INTO items VALUES(9112630911444701330,59,'item50','item50',6);
INSERT INTO items VALUES(9112630911444701330,60,'item53','item53',6);
INSERT INTO items VALUES(9112630911444701330,61,'item58','item58',6);
INSERT INTO items VALUES(9112630911444701330,62,'item46','item46',5);
INSERT INTO items VALUES(9112630911444701330,63,'item47','item47',5);
INSERT INTO items VALUES(9112630911444701330,64,'item55','item55',5);
CREATE TABLE owners (
	id TEXT NOT NULL, 
	name TEXT NOT NULL, 
	created_at DOUBLE NOT NULL, 
	served_at DOUBLE NOT NULL, 
	PRIMARY KEY (id), 
	UNIQUE (name)
);
INSERT INTO owners VALUES('own_be89efd38c1727c3ac87b8a7','local',1798899026.3019874096,1798899104.6600012778);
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
	conviction DOUBLE NOT NULL, link DOUBLE, 
	PRIMARY KEY (bundle, position)
)
 WITHOUT ROWID

;
CREATE TABLE api_keys (
	id TEXT NOT NULL, 
	owner_id TEXT NOT NULL, 
	created_at DOUBLE NOT NULL, 
	name TEXT NOT NULL, 
	sha256 TEXT NOT NULL, 
	scopes JSON NOT NULL, 
	revoked_at DOUBLE, from_sign_in BOOLEAN DEFAULT 0 NOT NULL, 
	PRIMARY KEY (id), 
	FOREIGN KEY(owner_id) REFERENCES owners (id), 
	UNIQUE (sha256)
);
INSERT INTO api_keys VALUES('key_de17dd9e56a0995dd1c15eed','own_be89efd38c1727c3ac87b8a7',1798899026.3159885406,'first key','cc6787b0b0e3472a1fe065393c733eba56429a4b4705760261d072543d01d0ac','["read", "write", "download", "delete", "admin", "approve"]',NULL,0);
INSERT INTO api_keys VALUES('key_e7927f29825f4de360041f90','own_be89efd38c1727c3ac87b8a7',1798899102.4880156516,'reading','5d20a12a52075e64a6171e4d231fca3eecddc8762680d3a1e8325282388dd5a6','["read"]',NULL,0);
INSERT INTO api_keys VALUES('key_3240c363140a139c9637814a','own_be89efd38c1727c3ac87b8a7',1798899102.5430142879,'revoked','3f376dedb4f4e7b4049611aeb466710b647b710961d83adc9b64ae37a756ac15','["read"]',1798899102.5840117931,0);
CREATE TABLE datasets (
	id TEXT NOT NULL, 
	owner_id TEXT NOT NULL, 
	created_at DOUBLE NOT NULL, 
	parent_id TEXT, 
	root_id TEXT, 
	name TEXT NOT NULL, 
	bundle BIGINT NOT NULL, 
	upload JSON NOT NULL, 
	size BIGINT NOT NULL, kind TEXT DEFAULT 'dataset' NOT NULL, first_reading_id TEXT, 
	PRIMARY KEY (id), 
	FOREIGN KEY(bundle) REFERENCES bundles (id), 
	FOREIGN KEY(owner_id) REFERENCES owners (id), 
	FOREIGN KEY(parent_id) REFERENCES datasets (id) ON DELETE SET NULL, 
	UNIQUE (bundle)
);
INSERT INTO datasets VALUES('cat_45eaf544265266ae16fb7628','own_be89efd38c1727c3ac87b8a7',1798899026.9970149993,NULL,NULL,'products.csv',8426144756359395252,'{"key": "8426144756359395252/upload", "size": 846, "sha256": "b89e82911e467a7a4101da9c002845b8ceb8ba8b2b5d2ef282df142d5a4c2634", "media_type": "application/octet-stream", "extension": "", "files": null}',846,'catalogue',NULL);
INSERT INTO datasets VALUES('ds_7c851b6adbf064b9c598f70b','own_be89efd38c1727c3ac87b8a7',1798899086.1490175723,NULL,NULL,'whole-2.csv',7890316208616611843,'{"key": "7890316208616611843/upload", "size": 20163, "sha256": "10e35a74a68854ffaa51eec1a0fe36949ae1272ca30a8e41b44c9de02e76a6ab", "media_type": "application/octet-stream", "extension": "", "files": null}',20163,'dataset',NULL);
INSERT INTO datasets VALUES('ds_703d3ce03ebc9eb0ffac7a52','own_be89efd38c1727c3ac87b8a7',1798899092.0770077705,NULL,NULL,'parts-2.csv',8311089338484649227,'{"key": "8311089338484649227/upload", "size": 38282, "sha256": "a49149ea0098e3069f63099898019fc8a562e20a17dcd7b44e2ff1c8e4b0d232", "media_type": "application/octet-stream", "extension": "", "files": null}',38282,'dataset',NULL);
CREATE TABLE events (
	id TEXT NOT NULL, 
	owner_id TEXT NOT NULL, 
	created_at DOUBLE NOT NULL, 
	action TEXT NOT NULL, 
	target TEXT NOT NULL, 
	actor TEXT NOT NULL, detail TEXT, 
	PRIMARY KEY (id), 
	FOREIGN KEY(owner_id) REFERENCES owners (id)
);
INSERT INTO events VALUES('evt_18f6f9222991ff22cdffa894','own_be89efd38c1727c3ac87b8a7',1798899026.314982891,'key.created','key_de17dd9e56a0995dd1c15eed','operator',NULL);
INSERT INTO events VALUES('evt_18f6f92252fdb70a94f01dad','own_be89efd38c1727c3ac87b8a7',1798899026.9979805945,'catalogue.created','cat_45eaf544265266ae16fb7628','key_de17dd9e56a0995dd1c15eed',NULL);
INSERT INTO events VALUES('evt_18f6f92508bc30dce0e57ae8','own_be89efd38c1727c3ac87b8a7',1798899038.6369838715,'policy.created','pol_a732f84bae2d2dfea587e042','key_de17dd9e56a0995dd1c15eed','1');
INSERT INTO events VALUES('evt_18f6f9250db7db0c2fc81f61','own_be89efd38c1727c3ac87b8a7',1798899038.7199850082,'recipient.created','rcp_1d642f410f5a2887b765e1b0','key_de17dd9e56a0995dd1c15eed',NULL);
INSERT INTO events VALUES('evt_18f6f925156f9b2fef0c638e','own_be89efd38c1727c3ac87b8a7',1798899038.8500185012,'dataset.created','ds_bfe7a69781397cb8dfce9f68','key_de17dd9e56a0995dd1c15eed',NULL);
INSERT INTO events VALUES('evt_18f6f9285b1cf887bebb1fa4','own_be89efd38c1727c3ac87b8a7',1798899052.9040157794,'job.created','job_14d450821dfd47daa9a4078a','key_de17dd9e56a0995dd1c15eed',NULL);
INSERT INTO events VALUES('evt_18f6f930050aa0fd51f0c2fc','own_be89efd38c1727c3ac87b8a7',1798899085.8189849853,'job.verified','job_14d450821dfd47daa9a4078a','worker',NULL);
INSERT INTO events VALUES('evt_18f6f9300e6e4f3c097c8da7','own_be89efd38c1727c3ac87b8a7',1798899085.9769806861,'release.created','job_14d450821dfd47daa9a4078a','key_de17dd9e56a0995dd1c15eed','rcp_1d642f410f5a2887b765e1b0');
INSERT INTO events VALUES('evt_18f6f9300e6f4950f2311648','own_be89efd38c1727c3ac87b8a7',1798899085.9769806861,'output.downloaded','job_14d450821dfd47daa9a4078a','key_de17dd9e56a0995dd1c15eed',NULL);
INSERT INTO events VALUES('evt_18f6f93012088970683a38b7','own_be89efd38c1727c3ac87b8a7',1798899086.0370085239,'dataset.deleted','ds_bfe7a69781397cb8dfce9f68','key_de17dd9e56a0995dd1c15eed',NULL);
INSERT INTO events VALUES('evt_18f6f93018c1e0ee87c791cb','own_be89efd38c1727c3ac87b8a7',1798899086.1519947051,'dataset.created','ds_7c851b6adbf064b9c598f70b','key_de17dd9e56a0995dd1c15eed',NULL);
INSERT INTO events VALUES('evt_18f6f93031ac10c387913fcf','own_be89efd38c1727c3ac87b8a7',1798899086.5680053233,'job.created','job_346d3d873282f72350dd6220','key_de17dd9e56a0995dd1c15eed',NULL);
INSERT INTO events VALUES('evt_18f6f930852268f04a1cdb01','own_be89efd38c1727c3ac87b8a7',1798899087.9679977894,'job.verified','job_346d3d873282f72350dd6220','worker',NULL);
INSERT INTO events VALUES('evt_18f6f9308aa1d6cf659b87fe','own_be89efd38c1727c3ac87b8a7',1798899088.061016798,'release.created','job_346d3d873282f72350dd6220','key_de17dd9e56a0995dd1c15eed','rcp_1d642f410f5a2887b765e1b0');
INSERT INTO events VALUES('evt_18f6f9308aa2ee0b263f0c10','own_be89efd38c1727c3ac87b8a7',1798899088.061016798,'output.downloaded','job_346d3d873282f72350dd6220','key_de17dd9e56a0995dd1c15eed',NULL);
INSERT INTO events VALUES('evt_18f6f9308bfcfd87b245d076','own_be89efd38c1727c3ac87b8a7',1798899088.0829839706,'policy.created','pol_a6d1f33e12fbfff76c06895d','key_de17dd9e56a0995dd1c15eed','1');
INSERT INTO events VALUES('evt_18f6f9308cfb795ad757f317','own_be89efd38c1727c3ac87b8a7',1798899088.1000027656,'recipient.created','rcp_44af7367af949aa54606512c','key_de17dd9e56a0995dd1c15eed',NULL);
INSERT INTO events VALUES('evt_18f6f9308f54ecb1093d8926','own_be89efd38c1727c3ac87b8a7',1798899088.1389884949,'dataset.created','ds_0ba21f27c94844b877d064d5','key_de17dd9e56a0995dd1c15eed',NULL);
INSERT INTO events VALUES('evt_18f6f930b9b03e6fa7b86f7b','own_be89efd38c1727c3ac87b8a7',1798899088.8499884605,'job.created','job_43e1d1b9cce79128232b199f','key_de17dd9e56a0995dd1c15eed',NULL);
INSERT INTO events VALUES('evt_18f6f93163b5ae439a55113c','own_be89efd38c1727c3ac87b8a7',1798899091.7030005454,'job.verified','job_43e1d1b9cce79128232b199f','worker',NULL);
INSERT INTO events VALUES('evt_18f6f9316e69e16022e5bbe9','own_be89efd38c1727c3ac87b8a7',1798899091.8819978237,'release.created','job_43e1d1b9cce79128232b199f','key_de17dd9e56a0995dd1c15eed','rcp_44af7367af949aa54606512c');
INSERT INTO events VALUES('evt_18f6f9316e6ac38177f2ebe9','own_be89efd38c1727c3ac87b8a7',1798899091.8819978237,'output.downloaded','job_43e1d1b9cce79128232b199f','key_de17dd9e56a0995dd1c15eed',NULL);
INSERT INTO events VALUES('evt_18f6f9317056c0407a1ff0d5','own_be89efd38c1727c3ac87b8a7',1798899091.913983345,'dataset.deleted','ds_0ba21f27c94844b877d064d5','key_de17dd9e56a0995dd1c15eed',NULL);
INSERT INTO events VALUES('evt_18f6f9317a164d4fa20cfd67','own_be89efd38c1727c3ac87b8a7',1798899092.090003252,'dataset.created','ds_703d3ce03ebc9eb0ffac7a52','key_de17dd9e56a0995dd1c15eed',NULL);
INSERT INTO events VALUES('evt_18f6f931c0393f0c80944e9b','own_be89efd38c1727c3ac87b8a7',1798899093.2549939155,'job.created','job_58579de4c46a247f437ae2ce','key_de17dd9e56a0995dd1c15eed',NULL);
INSERT INTO events VALUES('evt_18f6f933bfe548ae3ab126a2','own_be89efd38c1727c3ac87b8a7',1798899101.839015007,'job.verified','job_58579de4c46a247f437ae2ce','worker',NULL);
INSERT INTO events VALUES('evt_18f6f933dbb32593ec7fd5fb','own_be89efd38c1727c3ac87b8a7',1798899102.3099839688,'release.created','job_58579de4c46a247f437ae2ce','key_de17dd9e56a0995dd1c15eed','rcp_44af7367af949aa54606512c');
INSERT INTO events VALUES('evt_18f6f933dbb4f0a3a0b47ad5','own_be89efd38c1727c3ac87b8a7',1798899102.3099839688,'output.downloaded','job_58579de4c46a247f437ae2ce','key_de17dd9e56a0995dd1c15eed',NULL);
INSERT INTO events VALUES('evt_18f6f933e2407465363d6049','own_be89efd38c1727c3ac87b8a7',1798899102.4380059242,'link.created','link_4d56d63c481716d5d95abab7','key_de17dd9e56a0995dd1c15eed',NULL);
INSERT INTO events VALUES('evt_18f6f933e6885a4d0ade89bc','own_be89efd38c1727c3ac87b8a7',1798899102.4870097637,'key.created','key_e7927f29825f4de360041f90','key_de17dd9e56a0995dd1c15eed',NULL);
INSERT INTO events VALUES('evt_18f6f933e94f2819f88bc86f','own_be89efd38c1727c3ac87b8a7',1798899102.5420083998,'key.created','key_3240c363140a139c9637814a','key_de17dd9e56a0995dd1c15eed',NULL);
INSERT INTO events VALUES('evt_18f6f933ec57b65ba5ef6388','own_be89efd38c1727c3ac87b8a7',1798899102.5850176811,'key.revoked','key_3240c363140a139c9637814a','key_de17dd9e56a0995dd1c15eed',NULL);
INSERT INTO events VALUES('evt_18f6f933f06c7ac0e49016de','own_be89efd38c1727c3ac87b8a7',1798899102.6530117989,'job.created','job_496164d7d71c11561cf76489','key_de17dd9e56a0995dd1c15eed',NULL);
INSERT INTO events VALUES('evt_18f6f934335abf4a063fc8ed','own_be89efd38c1727c3ac87b8a7',1798899103.7759990692,'job.created','job_cbedddc4679d984c56d6ff0b','key_de17dd9e56a0995dd1c15eed',NULL);
INSERT INTO events VALUES('evt_18f6f934662fc966e2dd6520','own_be89efd38c1727c3ac87b8a7',1798899104.6289815903,'job.created','job_b38dda3ef4f3fe50cbf1ceb4','key_de17dd9e56a0995dd1c15eed',NULL);
INSERT INTO events VALUES('evt_18f6f934e9f6e87ae8444da0','own_be89efd38c1727c3ac87b8a7',1798899106.8399934769,'report.downloaded','job_b38dda3ef4f3fe50cbf1ceb4','key_de17dd9e56a0995dd1c15eed',NULL);
INSERT INTO events VALUES('evt_18f6f934ebf686bba7773ec9','own_be89efd38c1727c3ac87b8a7',1798899106.8729848861,'report.downloaded','job_cbedddc4679d984c56d6ff0b','key_de17dd9e56a0995dd1c15eed',NULL);
INSERT INTO events VALUES('evt_18f6f934ef06c2d2a67183db','own_be89efd38c1727c3ac87b8a7',1798899106.9250061512,'report.downloaded','job_496164d7d71c11561cf76489','key_de17dd9e56a0995dd1c15eed',NULL);
INSERT INTO events VALUES('evt_18f6f934f3b3d53873a54f73','own_be89efd38c1727c3ac87b8a7',1798899107.0030183791,'report.downloaded','job_58579de4c46a247f437ae2ce','key_de17dd9e56a0995dd1c15eed',NULL);
INSERT INTO events VALUES('evt_18f6f934f6c176fb5b961d46','own_be89efd38c1727c3ac87b8a7',1798899107.0549993514,'edits.downloaded','job_58579de4c46a247f437ae2ce','key_de17dd9e56a0995dd1c15eed',NULL);
INSERT INTO events VALUES('evt_18f6f934f8ba580de5988442','own_be89efd38c1727c3ac87b8a7',1798899107.0879907607,'output.downloaded','job_58579de4c46a247f437ae2ce','key_de17dd9e56a0995dd1c15eed',NULL);
INSERT INTO events VALUES('evt_18f6f934fc0541fb325d1476','own_be89efd38c1727c3ac87b8a7',1798899107.142989397,'report.downloaded','job_58579de4c46a247f437ae2ce','key_de17dd9e56a0995dd1c15eed',NULL);
INSERT INTO events VALUES('evt_18f6f935189bd0a7baa6cc8e','own_be89efd38c1727c3ac87b8a7',1798899107.6230108738,'report.downloaded','job_346d3d873282f72350dd6220','key_de17dd9e56a0995dd1c15eed',NULL);
INSERT INTO events VALUES('evt_18f6f9351abb7e63d90d2da5','own_be89efd38c1727c3ac87b8a7',1798899107.6700031756,'edits.downloaded','job_346d3d873282f72350dd6220','key_de17dd9e56a0995dd1c15eed',NULL);
INSERT INTO events VALUES('evt_18f6f9351da58381024614e3','own_be89efd38c1727c3ac87b8a7',1798899107.7070176601,'output.downloaded','job_346d3d873282f72350dd6220','key_de17dd9e56a0995dd1c15eed',NULL);
INSERT INTO events VALUES('evt_18f6f9351ff457eedd3f9bd0','own_be89efd38c1727c3ac87b8a7',1798899107.7489807605,'report.downloaded','job_346d3d873282f72350dd6220','key_de17dd9e56a0995dd1c15eed',NULL);
CREATE TABLE policies (
	id TEXT NOT NULL, 
	owner_id TEXT NOT NULL, 
	created_at DOUBLE NOT NULL, 
	name TEXT NOT NULL, 
	spec JSON NOT NULL, 
	updated_at DOUBLE NOT NULL, version INTEGER DEFAULT '1' NOT NULL, 
	PRIMARY KEY (id), 
	FOREIGN KEY(owner_id) REFERENCES owners (id)
);
INSERT INTO policies VALUES('pol_a732f84bae2d2dfea587e042','own_be89efd38c1727c3ac87b8a7',1798899038.6360182761,'Whole','{"sensitive": [{"antecedent": ["crib"], "consequent": ["roast"]}], "keep_columns": "all"}',1798899038.6360182761,1);
INSERT INTO policies VALUES('pol_a6d1f33e12fbfff76c06895d','own_be89efd38c1727c3ac87b8a7',1798899088.0820183754,'Parts','{"sensitive": [{"products": {"brand": "Own"}}], "keep_columns": "all"}',1798899088.0820183754,1);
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
CREATE TABLE sign_ins (
	id TEXT NOT NULL, 
	owner_id TEXT NOT NULL, 
	created_at DOUBLE NOT NULL, 
	sha256 TEXT NOT NULL, 
	PRIMARY KEY (id), 
	FOREIGN KEY(owner_id) REFERENCES owners (id), 
	UNIQUE (sha256)
);
INSERT INTO sign_ins VALUES('signin_306ed12500c314b4a3a61304','own_be89efd38c1727c3ac87b8a7',1798899026.3169944285,'cb68ed2ce09012737172114d1efa3951198666d5163c555b6d866f3f9294e5c5');
CREATE TABLE webhooks (
	id TEXT NOT NULL, 
	owner_id TEXT NOT NULL, 
	created_at DOUBLE NOT NULL, 
	url TEXT NOT NULL, 
	secret TEXT NOT NULL, 
	last_outcome TEXT, disabled_at DOUBLE, 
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
	size BIGINT NOT NULL, recipient_id TEXT, policy_version INTEGER, catalogue_id TEXT, submitted_by TEXT, approved_by TEXT, approved_at DOUBLE, released_at DOUBLE, basis JSON, names_recipient BOOLEAN DEFAULT 0 NOT NULL, parts INTEGER DEFAULT '1' NOT NULL, parts_bundle BIGINT REFERENCES bundles (id), outages INTEGER DEFAULT '0' NOT NULL, waits_until DOUBLE DEFAULT '0' NOT NULL, is_long BOOLEAN DEFAULT 0 NOT NULL, 
	PRIMARY KEY (id), 
	CONSTRAINT bundle CHECK ((bundle IS NOT NULL) = (status IN ('running', 'succeeded'))), 
	CONSTRAINT status CHECK (status IN ('queued', 'running', 'succeeded', 'failed', 'cancelled')), 
	FOREIGN KEY(after_id) REFERENCES jobs (id) ON DELETE SET NULL, 
	FOREIGN KEY(bundle) REFERENCES bundles (id), 
	FOREIGN KEY(dataset_id) REFERENCES datasets (id) ON DELETE CASCADE, 
	FOREIGN KEY(owner_id) REFERENCES owners (id), 
	UNIQUE (bundle)
);
INSERT INTO jobs VALUES('job_861966357998b28b5f79f354','own_be89efd38c1727c3ac87b8a7',1798899027.0030095577,'cat_45eaf544265266ae16fb7628',NULL,NULL,NULL,'read','succeeded',NULL,1.0,1,8051280922543829829,1798899067.7790122032,1798899027.0829930306,1798899038.172009468,'{}','{"reading": {"item": "sku", "label": ["brand"], "delimiter": null, "encoding": null, "sheet": null, "skip_rows": null}, "products": 65, "columns": ["sku", "brand"]}',NULL,NULL,'[]',NULL,9750,NULL,NULL,NULL,'key_de17dd9e56a0995dd1c15eed',NULL,NULL,NULL,NULL,0,1,NULL,0,0.0,0);
INSERT INTO jobs VALUES('job_41a65685dadca34f2ab9e0c6','own_be89efd38c1727c3ac87b8a7',1798899086.1530005932,'ds_7c851b6adbf064b9c598f70b',NULL,NULL,NULL,'read','succeeded',NULL,1.0,1,568138318732346579,1798899116.1659958362,1798899086.1659958362,1798899086.5150184631,'{"transaction": ["order"], "item": "item"}','{"layout": "long", "container": "text", "media_type": "text/csv", "extension": ".csv", "reading": {"layout": "long", "transaction": ["order"], "item": "item", "other_columns": ["date", "customer", "quantity"], "ignore_items": [], "header": true, "skip_rows": 0, "skip_footer": 0, "skip_totals": null, "column_names": [], "blank_keys": "refuse", "container": "text", "delimiter": ",", "item_separator": null, "item_field": null, "quantities": null, "cells_per_item": null, "whole_numbers": null, "decimal": null, "encoding": "utf-8", "sheet": null, "as_shown": null, "bins": 4, "binning": "frequency", "bin_edges": [], "recognise": false}, "transactions": 140, "items": 64, "occurrences": 625, "columns": ["order", "date", "customer", "item", "quantity"], "other_columns": ["date", "customer", "quantity"], "path_columns": [], "preview": [["bib", "item01", "item02", "item42", "roast", "wipes"], ["bib", "crib", "item57", "rattle", "wipes"], ["item06", "item07", "item36", "item49"], ["bib", "item22", "item24"], ["item07", "wipes"]], "top_items": [{"item": "item00", "count": 44}, {"item": "item01", "count": 35}, {"item": "item05", "count": 30}, {"item": "item02", "count": 27}, {"item": "item04", "count": 23}, {"item": "item03", "count": 20}, {"item": "item07", "count": 20}, {"item": "wipes", "count": 18}, {"item": "bib", "count": 16}, {"item": "item06", "count": 16}], "notes": []}',NULL,NULL,'[]','{"first_rows": [["order", "date", "customer", "item", "quantity"], ["o020000", "2025-02-01", "c12", "wipes", "3"], ["o020000", "2025-02-01", "c12", "item01", "3"], ["o020000", "2025-02-01", "c12", "bib", "3"], ["o020000", "2025-02-01", "c12", "item02", "1"], ["o020000", "2025-02-01", "c12", "item42", "2"], ["o020000", "2025-02-01", "c12", "roast", "3"], ["o020001", "2025-02-01", "c34", "item57", "4"], ["o020001", "2025-02-01", "c34", "rattle", "1"], ["o020001", "2025-02-01", "c34", "crib", "4"], ["o020001", "2025-02-01", "c34", "bib", "4"], ["o020001", "2025-02-01", "c34", "wipes", "4"]], "sheets": []}',16460,NULL,NULL,NULL,'key_de17dd9e56a0995dd1c15eed',NULL,NULL,NULL,NULL,0,1,NULL,0,0.0,0);
INSERT INTO jobs VALUES('job_346d3d873282f72350dd6220','own_be89efd38c1727c3ac87b8a7',1798899086.5680053233,'ds_7c851b6adbf064b9c598f70b','job_41a65685dadca34f2ab9e0c6','pol_a732f84bae2d2dfea587e042','job_14d450821dfd47daa9a4078a','sanitize','succeeded',NULL,1.0,1,4215191351863182969,1798899117.6629903316,1798899086.5859894752,1798899087.9669919014,'{"sensitive": [{"antecedent": ["crib"], "consequent": ["roast"]}], "keep_columns": "all"}','{"headline": "Unlinked. Secrets that an analyst can tell from chance: 0 of 1.", "still_linked": 0, "reservations": [], "secrecy": "unlinked", "verified": true, "output_sha256": "bb2bdc6269b97758476a8ad7c3cd04f7ab964142746afda382d66142dfe91853", "counts": {"rules": 67, "surviving": 0, "lost": 1, "unavoidable": 1, "ghost": 0, "damage": 0, "removed": 0, "added": 0, "moved": 6}}',NULL,'{"key": "4215191351863182969/output", "size": 20169, "sha256": "bb2bdc6269b97758476a8ad7c3cd04f7ab964142746afda382d66142dfe91853", "media_type": "text/csv", "extension": ".csv", "files": null}','["output", "edits", "report"]','{"headline": "Unlinked. An analyst cannot tell the secret rule from chance.", "secrecy": "unlinked", "verified": true, "obstacles": [], "provenance": null, "input_sha256": "10e35a74a68854ffaa51eec1a0fe36949ae1272ca30a8e41b44c9de02e76a6ab", "output_sha256": "bb2bdc6269b97758476a8ad7c3cd04f7ab964142746afda382d66142dfe91853", "spec": {"miner": "matrix-apriori", "max_itemsets": 5000000, "max_rules": 5000000, "sensitive": [{"both_ways": false, "antecedent": ["crib"], "consequent": ["roast"]}], "margin": 0.1, "protect": [], "rows": {}, "keep_columns": "all", "views": [], "accept_exposure": [], "hider": "balanced", "options": {"effort": "normal", "edits": ["move", "remove"]}, "secrecy": "unlinked", "seed": 2050223549106800, "based_on": "job_14d450821dfd47daa9a4078a"}, "transactions_before": 140, "transactions_after": 140, "sensitive": [{"antecedent": ["crib"], "consequent": ["roast"], "before": {"count": 6, "support": 0.04285714285714286, "confidence": 0.5, "lift": 4.666666666666667}, "after": {"count": 0, "support": 0.0, "confidence": 0.0, "lift": 0.0}, "margin": 0.0, "visible_before": true, "hidden": true}], "sales": {"lines": {"total": 625.0, "moved": 6.0, "removed": 0.0}, "units": {"total": 1335.0, "moved": 7.0, "removed": 0.0}, "money": null, "totals_by": ["date:month"], "products": [{"lines": {"total": 12.0, "moved": 5.0, "removed": 0.0}, "units": {"total": 27.0, "moved": 6.0, "removed": 0.0}, "money": null, "item": "crib"}, {"lines": {"total": 15.0, "moved": 1.0, "removed": 0.0}, "units": {"total": 28.0, "moved": 1.0, "removed": 0.0}, "money": null, "item": "roast"}]}, "cost_thresholds": {"min_support": 0.03, "min_confidence": 0.2, "given": false, "max_length": null}, "counts": {"rules": 67, "surviving": 0, "lost": 1, "unavoidable": 1, "ghost": 0, "damage": 0, "removed": 0, "added": 0, "moved": 6}, "metrics": {"hiding_failure": 0.0, "misses_cost": 0.015151515151515152, "artifactual_patterns": 0.0, "dissimilarity": 0.0, "cell_distortion": 0.0192, "side_effect_factor": 0.015151515151515152, "recovery_factor": 0.0, "accuracy": 0.9142857142857143, "completeness": 0.9848484848484849, "true_positive_privacy_rate": 0.5}, "lost_rules": [{"antecedent": ["roast"], "consequent": ["crib"], "before": {"count": 6, "support": 0.04285714285714286, "confidence": 0.4, "lift": 4.666666666666667}, "after": {"count": 0, "support": 0.0, "confidence": 0.0, "lift": 0.0}}], "ghost_rules": [], "changed_items": [], "descriptions": {"bib": "Other", "crib": "Other", "item03": "Other", "item10": "Other", "item13": "Other", "item18": "Other", "rattle": "Other", "roast": "Own", "wipes": "Other"}, "audit": {"passed": true, "headline": "An analyst cannot tell the secret rule from chance.", "links": [{"kind": "rule", "antecedent": ["crib"], "consequent": ["roast"], "link_before": 3.7807367524721482, "link_after": -1.360625445094101, "linked": false, "linked_in": [], "below_chance": false, "partners_of": ["roast"], "among": [], "ranked": 63, "secret_partner": {"item": "crib", "link_before": 3.7807367524721482, "link_after": -1.360625445094101, "rank_before": 2, "rank_after": 60}, "best_partners": [{"item": "wipes", "link_before": 3.5446207751567744, "link_after": 3.5292559317268313, "rank_before": 1, "rank_after": 1}, {"item": "crib", "link_before": 3.14193237886533, "link_after": -1.3575154330843373, "rank_before": 2, "rank_after": 60}, {"item": "bib", "link_before": 2.9956262712326707, "link_after": 2.542232191897936, "rank_before": 3, "rank_after": 2}, {"item": "rattle", "link_before": 1.6156746108570803, "link_after": 1.1758040858620726, "rank_before": 4, "rank_after": 4}, {"item": "item18", "link_before": 1.2607459807049355, "link_after": 0.2982726716756473, "rank_before": 5, "rank_after": 30}, {"item": "item03", "link_before": 0.8600008583069767, "link_after": 1.1854564083292927, "rank_before": 6, "rank_after": 3}, {"item": "item13", "link_before": 0.8427433451084115, "link_after": 1.1180076829962413, "rank_before": 7, "rank_after": 5}, {"item": "item10", "link_before": 0.4654301665213879, "link_after": 0.5502062942182873, "rank_before": 8, "rank_after": 6}], "partners_found": null, "stand_ins": []}], "views": ["as mined, in the new rows", "grouped by date, in the new rows", "sliced by date, in the new rows", "grouped by customer, in the new rows", "sliced by customer, in the new rows", "sales without returns, in the new rows", "sales without returns, grouped by date, in the new rows", "sales without returns, grouped by customer, in the new rows", "sliced by date:month, in the new rows", "as mined, with earlier releases", "grouped by date, with earlier releases", "sliced by date, with earlier releases", "grouped by customer, with earlier releases", "sliced by customer, with earlier releases", "sales without returns, with earlier releases", "sales without returns, grouped by date, with earlier releases", "sales without returns, grouped by customer, with earlier releases", "sliced by date:month, with earlier releases"], "rules": [{"antecedent": ["crib"], "consequent": ["roast"], "measures": {"count": 0, "support": 0.0, "confidence": 0.0, "lift": 0.0}, "visible": false, "hidden": true, "returns": null, "reverse_visible": false, "more_specific_rules": 0, "more_specific_examples": [], "views": [{"view": "as mined, in the new rows", "columns": [], "required": true, "verdict": "hidden", "count": 0, "transactions": 140, "confidence": 0.0, "visible_in": []}, {"view": "grouped by date, in the new rows", "columns": ["date"], "required": false, "verdict": "hidden", "count": 5, "transactions": 28, "confidence": 0.45454545454545453, "visible_in": []}, {"view": "sliced by date, in the new rows", "columns": ["date"], "required": false, "verdict": "not_applicable", "count": 0, "transactions": 0, "confidence": 0.0, "visible_in": []}, {"view": "grouped by customer, in the new rows", "columns": ["customer"], "required": false, "verdict": "hidden", "count": 0, "transactions": 103, "confidence": 0.0, "visible_in": []}, {"view": "sliced by customer, in the new rows", "columns": ["customer"], "required": false, "verdict": "not_applicable", "count": 0, "transactions": 0, "confidence": 0.0, "visible_in": []}, {"view": "sales without returns, in the new rows", "columns": ["quantity"], "required": false, "verdict": "hidden", "count": 0, "transactions": 132, "confidence": 0.0, "visible_in": []}, {"view": "sales without returns, grouped by date, in the new rows", "columns": ["date", "quantity"], "required": false, "verdict": "hidden", "count": 4, "transactions": 28, "confidence": 0.4, "visible_in": []}, {"view": "sales without returns, grouped by customer, in the new rows", "columns": ["customer", "quantity"], "required": false, "verdict": "hidden", "count": 0, "transactions": 98, "confidence": 0.0, "visible_in": []}, {"view": "sliced by date:month, in the new rows", "columns": ["date:month"], "required": false, "verdict": "hidden", "count": 0, "transactions": 140, "confidence": 0.0, "visible_in": []}, {"view": "as mined, with earlier releases", "columns": [], "required": true, "verdict": "hidden", "count": 2, "transactions": 280, "confidence": 0.06666666666666667, "visible_in": []}, {"view": "grouped by date, with earlier releases", "columns": ["date"], "required": false, "verdict": "hidden", "count": 11, "transactions": 56, "confidence": 0.44, "visible_in": []}, {"view": "sliced by date, with earlier releases", "columns": ["date"], "required": false, "verdict": "not_applicable", "count": 0, "transactions": 0, "confidence": 0.0, "visible_in": []}, {"view": "grouped by customer, with earlier releases", "columns": ["customer"], "required": false, "verdict": "hidden", "count": 6, "transactions": 191, "confidence": 0.2, "visible_in": []}, {"view": "sliced by customer, with earlier releases", "columns": ["customer"], "required": false, "verdict": "not_applicable", "count": 0, "transactions": 0, "confidence": 0.0, "visible_in": []}, {"view": "sales without returns, with earlier releases", "columns": ["quantity"], "required": false, "verdict": "hidden", "count": 2, "transactions": 267, "confidence": 0.07407407407407407, "visible_in": []}, {"view": "sales without returns, grouped by date, with earlier releases", "columns": ["date", "quantity"], "required": false, "verdict": "hidden", "count": 9, "transactions": 56, "confidence": 0.4090909090909091, "visible_in": []}, {"view": "sales without returns, grouped by customer, with earlier releases", "columns": ["customer", "quantity"], "required": false, "verdict": "hidden", "count": 6, "transactions": 184, "confidence": 0.2222222222222222, "visible_in": []}, {"view": "sliced by date:month, with earlier releases", "columns": ["date:month"], "required": false, "verdict": "hidden", "count": 2, "transactions": 140, "confidence": 0.1111111111111111, "visible_in": []}]}], "exposing_columns": [], "not_checked": ["What a recipient knows from other sources, or from releases that this one is not based on.", "What totals show, such as two products that were launched in the same month.", "Views that combine columns, unless declared, and slices under their `min_transactions`."]}, "pooling": [], "columns_left_out": [], "notes": ["0 of 140 transactions were released before and are sent the same again. The rules hidden then stay hidden."], "hider_details": {}, "timings": {"selecting": 0.186, "mining": 0.0, "hiding": 0.438, "writing": 0.034, "verifying": 0.238, "measuring": 0.004, "auditing": 0.003}}',82022,'rcp_1d642f410f5a2887b765e1b0',1,'cat_45eaf544265266ae16fb7628','key_de17dd9e56a0995dd1c15eed',NULL,NULL,1798899088.06001091,'{"releases": ["job_14d450821dfd47daa9a4078a"], "unreleased": [], "unrelated": [], "stands_alone": false}',1,1,NULL,0,0.0,0);
INSERT INTO jobs VALUES('job_f65307e953d7f753896414ab','own_be89efd38c1727c3ac87b8a7',1798899092.09100914,'ds_703d3ce03ebc9eb0ffac7a52',NULL,NULL,NULL,'read','succeeded',NULL,1.0,1,9112630911444701330,1798899122.8949878215,1798899092.1579971313,1798899093.1869997978,'{"transaction": ["order"], "item": "item"}','{"layout": "long", "container": "text", "media_type": "text/csv", "extension": ".csv", "reading": {"layout": "long", "transaction": ["order"], "item": "item", "other_columns": ["date", "customer", "quantity"], "ignore_items": [], "header": true, "skip_rows": 0, "skip_footer": 0, "skip_totals": null, "column_names": [], "blank_keys": "refuse", "container": "text", "delimiter": ",", "item_separator": null, "item_field": null, "quantities": null, "cells_per_item": null, "whole_numbers": null, "decimal": null, "encoding": "utf-8", "sheet": null, "as_shown": null, "bins": 4, "binning": "frequency", "bin_edges": [], "recognise": false}, "transactions": 280, "items": 65, "occurrences": 1198, "columns": ["order", "date", "customer", "item", "quantity"], "other_columns": ["date", "customer", "quantity"], "path_columns": [], "preview": [["item01", "item06", "item13", "item20", "item52"], ["item46"], ["item05", "item54"], ["item06", "item11", "item14"], ["item02", "item09", "item11", "item30", "item48", "item51"]], "top_items": [{"item": "item00", "count": 70}, {"item": "item01", "count": 59}, {"item": "item03", "count": 54}, {"item": "item02", "count": 50}, {"item": "item05", "count": 42}, {"item": "item09", "count": 37}, {"item": "rattle", "count": 37}, {"item": "wipes", "count": 37}, {"item": "item07", "count": 36}, {"item": "crib", "count": 35}], "notes": []}',NULL,NULL,'[]','{"first_rows": [["order", "date", "customer", "item", "quantity"], ["o060000", "2025-06-01", "c2", "item20", "2"], ["o060000", "2025-06-01", "c2", "item52", "3"], ["o060000", "2025-06-01", "c2", "item06", "1"], ["o060000", "2025-06-01", "c2", "item13", "2"], ["o060000", "2025-06-01", "c2", "item01", "1"], ["o060001", "2025-06-01", "c148", "item46", "2"], ["o060002", "2025-06-01", "c170", "item05", "1"], ["o060002", "2025-06-01", "c170", "item54", "2"], ["o060003", "2025-06-01", "c91", "item06", "3"], ["o060003", "2025-06-01", "c91", "item11", "3"], ["o060003", "2025-06-01", "c91", "item14", "1"]], "sheets": []}',9750,NULL,NULL,NULL,'key_de17dd9e56a0995dd1c15eed',NULL,NULL,NULL,NULL,0,2,NULL,0,0.0,0);
INSERT INTO jobs VALUES('job_58579de4c46a247f437ae2ce','own_be89efd38c1727c3ac87b8a7',1798899093.2630002498,'ds_703d3ce03ebc9eb0ffac7a52','job_f65307e953d7f753896414ab','pol_a6d1f33e12fbfff76c06895d','job_43e1d1b9cce79128232b199f','sanitize','succeeded',NULL,1.0,1,2203212016659472896,1798899131.4530181884,1798899093.3070154189,1798899101.8310084343,'{"sensitive": [{"products": {"brand": "Own"}}], "keep_columns": "all"}','{"headline": "Unlinked. Secrets that an analyst can tell from chance: 0 of 1. Best partners of the secret products still found: 25%.", "still_linked": 0, "reservations": [], "secrecy": "unlinked", "verified": true, "output_sha256": "0f48172c157241eca74539a7642ffb4a2e97515494c5f9bd49b9500b4069a6d2", "counts": {"rules": 134, "surviving": 0, "lost": 43, "unavoidable": 43, "ghost": 2, "damage": 2, "removed": 0, "added": 0, "moved": 27}}',NULL,'{"key": "2203212016659472896/output", "size": 38297, "sha256": "0f48172c157241eca74539a7642ffb4a2e97515494c5f9bd49b9500b4069a6d2", "media_type": "text/csv", "extension": ".csv", "files": null}','["output", "edits", "report"]','{"headline": "Unlinked. An analyst cannot tell the partners of the secret product from chance. Asked what goes with a secret product, the copy names 25% of its best partners (a guess would name 16%).", "secrecy": "unlinked", "verified": true, "obstacles": [], "provenance": null, "input_sha256": "a49149ea0098e3069f63099898019fc8a562e20a17dcd7b44e2ff1c8e4b0d232", "output_sha256": "0f48172c157241eca74539a7642ffb4a2e97515494c5f9bd49b9500b4069a6d2", "spec": {"miner": "matrix-apriori", "max_itemsets": 5000000, "max_rules": 5000000, "sensitive": [{"products": {"brand": "Own"}}], "margin": 0.1, "protect": [], "rows": {}, "keep_columns": "all", "views": [], "accept_exposure": [], "hider": "balanced", "options": {"effort": "normal", "edits": ["move", "remove"]}, "secrecy": "unlinked", "seed": 4131470535267130, "based_on": "job_43e1d1b9cce79128232b199f"}, "transactions_before": 280, "transactions_after": 280, "sensitive": [], "sales": {"lines": {"total": 1198.0, "moved": 27.0, "removed": 0.0}, "units": {"total": 2661.0, "moved": 66.0, "removed": 0.0}, "money": null, "totals_by": ["date:month"], "products": [{"lines": {"total": 32.0, "moved": 27.0, "removed": 0.0}, "units": {"total": 77.0, "moved": 66.0, "removed": 0.0}, "money": null, "item": "roast"}]}, "cost_thresholds": {"min_support": 0.02, "min_confidence": 0.2, "given": false, "max_length": null}, "counts": {"rules": 134, "surviving": 0, "lost": 43, "unavoidable": 43, "ghost": 2, "damage": 2, "removed": 0, "added": 0, "moved": 27}, "metrics": {"hiding_failure": 0.0, "misses_cost": 0.3208955223880597, "artifactual_patterns": 0.021505376344086023, "dissimilarity": 0.0, "cell_distortion": 0.045075125208681135, "side_effect_factor": 0.3208955223880597, "recovery_factor": 0.0, "accuracy": 0.8071428571428572, "completeness": 0.6791044776119404, "true_positive_privacy_rate": 0.0}, "lost_rules": [{"antecedent": ["roast"], "consequent": ["wipes"], "before": {"count": 18, "support": 0.06428571428571428, "confidence": 0.5625, "lift": 4.256756756756757}, "after": {"count": 6, "support": 0.02142857142857143, "confidence": 0.1875, "lift": 1.4189189189189189}}, {"antecedent": ["wipes"], "consequent": ["roast"], "before": {"count": 18, "support": 0.06428571428571428, "confidence": 0.4864864864864865, "lift": 4.256756756756757}, "after": {"count": 6, "support": 0.02142857142857143, "confidence": 0.16216216216216217, "lift": 1.4189189189189189}}, {"antecedent": ["roast"], "consequent": ["rattle"], "before": {"count": 15, "support": 0.05357142857142857, "confidence": 0.46875, "lift": 3.5472972972972974}, "after": {"count": 6, "support": 0.02142857142857143, "confidence": 0.1875, "lift": 1.4189189189189189}}, {"antecedent": ["rattle"], "consequent": ["roast"], "before": {"count": 15, "support": 0.05357142857142857, "confidence": 0.40540540540540543, "lift": 3.5472972972972974}, "after": {"count": 6, "support": 0.02142857142857143, "confidence": 0.16216216216216217, "lift": 1.4189189189189189}}, {"antecedent": ["bib"], "consequent": ["roast"], "before": {"count": 14, "support": 0.05, "confidence": 0.45161290322580644, "lift": 3.9516129032258065}, "after": {"count": 2, "support": 0.007142857142857143, "confidence": 0.06451612903225806, "lift": 0.5645161290322581}}, {"antecedent": ["roast"], "consequent": ["crib"], "before": {"count": 14, "support": 0.05, "confidence": 0.4375, "lift": 3.5}, "after": {"count": 6, "support": 0.02142857142857143, "confidence": 0.1875, "lift": 1.5}}, {"antecedent": ["roast"], "consequent": ["bib"], "before": {"count": 14, "support": 0.05, "confidence": 0.4375, "lift": 3.9516129032258065}, "after": {"count": 2, "support": 0.007142857142857143, "confidence": 0.0625, "lift": 0.5645161290322581}}, {"antecedent": ["crib"], "consequent": ["roast"], "before": {"count": 14, "support": 0.05, "confidence": 0.4, "lift": 3.5}, "after": {"count": 6, "support": 0.02142857142857143, "confidence": 0.17142857142857143, "lift": 1.5}}, {"antecedent": ["rattle", "roast"], "consequent": ["wipes"], "before": {"count": 11, "support": 0.039285714285714285, "confidence": 0.7333333333333333, "lift": 5.54954954954955}, "after": {"count": 4, "support": 0.014285714285714285, "confidence": 0.6666666666666666, "lift": 5.045045045045045}}, {"antecedent": ["rattle", "wipes"], "consequent": ["roast"], "before": {"count": 11, "support": 0.039285714285714285, "confidence": 0.6111111111111112, "lift": 5.347222222222222}, "after": {"count": 4, "support": 0.014285714285714285, "confidence": 0.2222222222222222, "lift": 1.9444444444444444}}, {"antecedent": ["roast", "wipes"], "consequent": ["rattle"], "before": {"count": 11, "support": 0.039285714285714285, "confidence": 0.6111111111111112, "lift": 4.624624624624625}, "after": {"count": 4, "support": 0.014285714285714285, "confidence": 0.6666666666666666, "lift": 5.045045045045045}}, {"antecedent": ["roast"], "consequent": ["rattle", "wipes"], "before": {"count": 11, "support": 0.039285714285714285, "confidence": 0.34375, "lift": 5.347222222222222}, "after": {"count": 4, "support": 0.014285714285714285, "confidence": 0.125, "lift": 1.9444444444444444}}, {"antecedent": ["rattle"], "consequent": ["roast", "wipes"], "before": {"count": 11, "support": 0.039285714285714285, "confidence": 0.2972972972972973, "lift": 4.624624624624625}, "after": {"count": 4, "support": 0.014285714285714285, "confidence": 0.10810810810810811, "lift": 5.045045045045045}}, {"antecedent": ["wipes"], "consequent": ["rattle", "roast"], "before": {"count": 11, "support": 0.039285714285714285, "confidence": 0.2972972972972973, "lift": 5.54954954954955}, "after": {"count": 4, "support": 0.014285714285714285, "confidence": 0.10810810810810811, "lift": 5.045045045045045}}, {"antecedent": ["crib", "wipes"], "consequent": ["roast"], "before": {"count": 9, "support": 0.03214285714285714, "confidence": 0.6428571428571429, "lift": 5.625}, "after": {"count": 4, "support": 0.014285714285714285, "confidence": 0.2857142857142857, "lift": 2.5}}, {"antecedent": ["crib", "roast"], "consequent": ["wipes"], "before": {"count": 9, "support": 0.03214285714285714, "confidence": 0.6428571428571429, "lift": 4.864864864864865}, "after": {"count": 4, "support": 0.014285714285714285, "confidence": 0.6666666666666666, "lift": 5.045045045045045}}, {"antecedent": ["bib", "roast"], "consequent": ["wipes"], "before": {"count": 9, "support": 0.03214285714285714, "confidence": 0.6428571428571429, "lift": 4.864864864864865}, "after": {"count": 1, "support": 0.0035714285714285713, "confidence": 0.5, "lift": 3.7837837837837838}}, {"antecedent": ["bib", "wipes"], "consequent": ["roast"], "before": {"count": 9, "support": 0.03214285714285714, "confidence": 0.5294117647058824, "lift": 4.632352941176471}, "after": {"count": 1, "support": 0.0035714285714285713, "confidence": 0.058823529411764705, "lift": 0.5147058823529411}}, {"antecedent": ["roast", "wipes"], "consequent": ["crib"], "before": {"count": 9, "support": 0.03214285714285714, "confidence": 0.5, "lift": 4.0}, "after": {"count": 4, "support": 0.014285714285714285, "confidence": 0.6666666666666666, "lift": 5.333333333333333}}, {"antecedent": ["roast", "wipes"], "consequent": ["bib"], "before": {"count": 9, "support": 0.03214285714285714, "confidence": 0.5, "lift": 4.516129032258065}, "after": {"count": 1, "support": 0.0035714285714285713, "confidence": 0.16666666666666666, "lift": 1.5053763440860215}}, {"antecedent": ["bib"], "consequent": ["roast", "wipes"], "before": {"count": 9, "support": 0.03214285714285714, "confidence": 0.2903225806451613, "lift": 4.516129032258065}, "after": {"count": 1, "support": 0.0035714285714285713, "confidence": 0.03225806451612903, "lift": 1.5053763440860215}}, {"antecedent": ["roast"], "consequent": ["crib", "wipes"], "before": {"count": 9, "support": 0.03214285714285714, "confidence": 0.28125, "lift": 5.625}, "after": {"count": 4, "support": 0.014285714285714285, "confidence": 0.125, "lift": 2.5}}, {"antecedent": ["roast"], "consequent": ["bib", "wipes"], "before": {"count": 9, "support": 0.03214285714285714, "confidence": 0.28125, "lift": 4.632352941176471}, "after": {"count": 1, "support": 0.0035714285714285713, "confidence": 0.03125, "lift": 0.5147058823529411}}, {"antecedent": ["crib"], "consequent": ["roast", "wipes"], "before": {"count": 9, "support": 0.03214285714285714, "confidence": 0.2571428571428571, "lift": 4.0}, "after": {"count": 4, "support": 0.014285714285714285, "confidence": 0.11428571428571428, "lift": 5.333333333333333}}, {"antecedent": ["wipes"], "consequent": ["crib", "roast"], "before": {"count": 9, "support": 0.03214285714285714, "confidence": 0.24324324324324326, "lift": 4.864864864864865}, "after": {"count": 4, "support": 0.014285714285714285, "confidence": 0.10810810810810811, "lift": 5.045045045045045}}, {"antecedent": ["wipes"], "consequent": ["bib", "roast"], "before": {"count": 9, "support": 0.03214285714285714, "confidence": 0.24324324324324326, "lift": 4.864864864864865}, "after": {"count": 1, "support": 0.0035714285714285713, "confidence": 0.02702702702702703, "lift": 3.7837837837837838}}, {"antecedent": ["bib", "roast"], "consequent": ["rattle"], "before": {"count": 7, "support": 0.025, "confidence": 0.5, "lift": 3.7837837837837838}, "after": {"count": 1, "support": 0.0035714285714285713, "confidence": 0.5, "lift": 3.7837837837837838}}, {"antecedent": ["crib", "roast"], "consequent": ["bib"], "before": {"count": 7, "support": 0.025, "confidence": 0.5, "lift": 4.516129032258065}, "after": {"count": 1, "support": 0.0035714285714285713, "confidence": 0.16666666666666666, "lift": 1.5053763440860215}}, {"antecedent": ["bib", "crib"], "consequent": ["roast"], "before": {"count": 7, "support": 0.025, "confidence": 0.5, "lift": 4.375}, "after": {"count": 1, "support": 0.0035714285714285713, "confidence": 0.07142857142857142, "lift": 0.625}}, {"antecedent": ["bib", "roast"], "consequent": ["crib"], "before": {"count": 7, "support": 0.025, "confidence": 0.5, "lift": 4.0}, "after": {"count": 1, "support": 0.0035714285714285713, "confidence": 0.5, "lift": 4.0}}, {"antecedent": ["rattle", "roast"], "consequent": ["bib"], "before": {"count": 7, "support": 0.025, "confidence": 0.4666666666666667, "lift": 4.21505376344086}, "after": {"count": 1, "support": 0.0035714285714285713, "confidence": 0.16666666666666666, "lift": 1.5053763440860215}}, {"antecedent": ["bib", "rattle"], "consequent": ["roast"], "before": {"count": 7, "support": 0.025, "confidence": 0.4666666666666667, "lift": 4.083333333333333}, "after": {"count": 1, "support": 0.0035714285714285713, "confidence": 0.06666666666666667, "lift": 0.5833333333333334}}, {"antecedent": ["bib"], "consequent": ["rattle", "roast"], "before": {"count": 7, "support": 0.025, "confidence": 0.22580645161290322, "lift": 4.21505376344086}, "after": {"count": 1, "support": 0.0035714285714285713, "confidence": 0.03225806451612903, "lift": 1.5053763440860215}}, {"antecedent": ["bib"], "consequent": ["crib", "roast"], "before": {"count": 7, "support": 0.025, "confidence": 0.22580645161290322, "lift": 4.516129032258065}, "after": {"count": 1, "support": 0.0035714285714285713, "confidence": 0.03225806451612903, "lift": 1.5053763440860215}}, {"antecedent": ["roast"], "consequent": ["bib", "rattle"], "before": {"count": 7, "support": 0.025, "confidence": 0.21875, "lift": 4.083333333333333}, "after": {"count": 1, "support": 0.0035714285714285713, "confidence": 0.03125, "lift": 0.5833333333333334}}, {"antecedent": ["roast"], "consequent": ["bib", "crib"], "before": {"count": 7, "support": 0.025, "confidence": 0.21875, "lift": 4.375}, "after": {"count": 1, "support": 0.0035714285714285713, "confidence": 0.03125, "lift": 0.625}}, {"antecedent": ["crib"], "consequent": ["bib", "roast"], "before": {"count": 7, "support": 0.025, "confidence": 0.2, "lift": 4.0}, "after": {"count": 1, "support": 0.0035714285714285713, "confidence": 0.02857142857142857, "lift": 4.0}}, {"antecedent": ["item00", "roast"], "consequent": ["wipes"], "before": {"count": 6, "support": 0.02142857142857143, "confidence": 1.0, "lift": 7.5675675675675675}, "after": {"count": 2, "support": 0.007142857142857143, "confidence": 0.2, "lift": 1.5135135135135136}}, {"antecedent": ["item00", "wipes"], "consequent": ["roast"], "before": {"count": 6, "support": 0.02142857142857143, "confidence": 0.6, "lift": 5.25}, "after": {"count": 2, "support": 0.007142857142857143, "confidence": 0.2, "lift": 1.75}}, {"antecedent": ["crib", "rattle"], "consequent": ["roast"], "before": {"count": 6, "support": 0.02142857142857143, "confidence": 0.5, "lift": 4.375}, "after": {"count": 3, "support": 0.010714285714285714, "confidence": 0.25, "lift": 2.1875}}, {"antecedent": ["crib", "roast"], "consequent": ["rattle"], "before": {"count": 6, "support": 0.02142857142857143, "confidence": 0.42857142857142855, "lift": 3.2432432432432434}, "after": {"count": 3, "support": 0.010714285714285714, "confidence": 0.5, "lift": 3.7837837837837838}}, {"antecedent": ["rattle", "roast"], "consequent": ["crib"], "before": {"count": 6, "support": 0.02142857142857143, "confidence": 0.4, "lift": 3.2}, "after": {"count": 3, "support": 0.010714285714285714, "confidence": 0.5, "lift": 4.0}}, {"antecedent": ["roast", "wipes"], "consequent": ["item00"], "before": {"count": 6, "support": 0.02142857142857143, "confidence": 0.3333333333333333, "lift": 1.3333333333333333}, "after": {"count": 2, "support": 0.007142857142857143, "confidence": 0.3333333333333333, "lift": 1.3333333333333333}}], "ghost_rules": [{"antecedent": ["roast"], "consequent": ["item00"], "before": {"count": 6, "support": 0.02142857142857143, "confidence": 0.1875, "lift": 0.75}, "after": {"count": 10, "support": 0.03571428571428571, "confidence": 0.3125, "lift": 1.25}}, {"antecedent": ["roast"], "consequent": ["item03"], "before": {"count": 6, "support": 0.02142857142857143, "confidence": 0.1875, "lift": 0.9722222222222222}, "after": {"count": 8, "support": 0.02857142857142857, "confidence": 0.25, "lift": 1.2962962962962963}}], "changed_items": [], "descriptions": {"bib": "Other", "crib": "Other", "item00": "Other", "item03": "Other", "item04": "Other", "item20": "Other", "item24": "Other", "item25": "Other", "item34": "Other", "item59": "Other", "rattle": "Other", "roast": "Own", "wipes": "Other"}, "audit": {"passed": true, "headline": "An analyst cannot tell the partners of the secret product from chance. Asked what goes with a secret product, the copy names 25% of its best partners (a guess would name 16%).", "links": [{"kind": "product", "antecedent": [], "consequent": ["roast"], "link_before": 5.075620906839447, "link_after": 0.3237426549888638, "linked": false, "linked_in": [], "below_chance": false, "partners_of": ["roast"], "among": [], "ranked": 64, "secret_partner": null, "best_partners": [{"item": "wipes", "link_before": 5.752077435399855, "link_after": 0.9620581388644796, "rank_before": 1, "rank_after": 9}, {"item": "crib", "link_before": 4.237940814688281, "link_after": 0.7673183949193244, "rank_before": 2, "rank_after": 11}, {"item": "bib", "link_before": 3.9344719076145376, "link_after": -1.1015411247690563, "rank_before": 3, "rank_after": 55}, {"item": "rattle", "link_before": 3.7759129171033012, "link_after": 0.7007791003688104, "rank_before": 4, "rank_after": 13}, {"item": "item24", "link_before": 1.9867622566861565, "link_after": 0.06140152970574466, "rank_before": 5, "rank_after": 33}, {"item": "item34", "link_before": 1.777962152268739, "link_after": -0.5934274618821365, "rank_before": 6, "rank_after": 41}, {"item": "item59", "link_before": 1.4023597238480656, "link_after": 0.4196753438120211, "rank_before": 7, "rank_after": 33}, {"item": "item04", "link_before": 1.0946399469771704, "link_after": -0.642082188587904, "rank_before": 8, "rank_after": 43}, {"item": "item25", "link_before": 1.0349905642402868, "link_after": -1.36520467288412, "rank_before": 9, "rank_after": 62}, {"item": "item20", "link_before": 0.9581280221006746, "link_after": 1.1680895950857266, "rank_before": 10, "rank_after": 7}], "partners_found": 0.25, "stand_ins": [{"item": "wipes", "stands_for": "roast", "link": 4.953813959885937}, {"item": "crib", "stands_for": "roast", "link": 4.384398804696108}, {"item": "bib", "stands_for": "roast", "link": 4.929025976121166}]}], "views": ["as mined, in the new rows", "grouped by date, in the new rows", "sliced by date, in the new rows", "grouped by customer, in the new rows", "sliced by customer, in the new rows", "sales without returns, in the new rows", "sales without returns, grouped by date, in the new rows", "sales without returns, grouped by customer, in the new rows", "sliced by date:month, in the new rows", "as mined, with earlier releases", "grouped by date, with earlier releases", "sliced by date, with earlier releases", "grouped by customer, with earlier releases", "sliced by customer, with earlier releases", "sales without returns, with earlier releases", "sales without returns, grouped by date, with earlier releases", "sales without returns, grouped by customer, with earlier releases", "sliced by date:month, with earlier releases"], "rules": [], "exposing_columns": [], "not_checked": ["What a recipient knows from other sources, or from releases that this one is not based on.", "What totals show, such as two products that were launched in the same month.", "Views that combine columns, unless declared, and slices under their `min_transactions`."]}, "pooling": [], "columns_left_out": [], "notes": ["0 of 280 transactions were released before and are sent the same again. The rules hidden then stay hidden."], "hider_details": {"parts": 2, "rounds": 1}, "timings": {"selecting": 1.183, "mining": 0.0, "hiding": 3.144, "writing": 0.321, "verifying": 2.557, "stitching": 0.205, "measuring": 0.032, "auditing": 0.078}}',161661,'rcp_44af7367af949aa54606512c',1,'cat_45eaf544265266ae16fb7628','key_de17dd9e56a0995dd1c15eed',NULL,NULL,1798899102.3049950599,'{"releases": ["job_43e1d1b9cce79128232b199f"], "unreleased": [], "unrelated": [], "stands_alone": true}',1,2,NULL,0,0.0,0);
INSERT INTO jobs VALUES('job_496164d7d71c11561cf76489','own_be89efd38c1727c3ac87b8a7',1798899102.6660070418,'ds_7c851b6adbf064b9c598f70b','job_41a65685dadca34f2ab9e0c6','pol_a732f84bae2d2dfea587e042','job_346d3d873282f72350dd6220','preview','succeeded',NULL,1.0,1,1880091751177625244,1798899133.5070002078,1798899102.708010435,1798899103.6540122031,'{"sensitive": [{"antecedent": ["crib"], "consequent": ["roast"]}], "keep_columns": "all"}','{"rules": null, "least_edits": 6, "unavoidable": null, "selected": 1, "products": 0}',NULL,NULL,'["report"]','{"grid": [], "rules": null, "selected": [{"antecedent": ["crib"], "consequent": ["roast"], "measures": {"count": 6, "support": 0.04285714285714286, "confidence": 0.5, "lift": 4.666666666666667}, "visible": true, "least_edits": 0}], "products": [], "partners": [{"item": "roast", "partners": [{"item": "wipes", "link": 3.5446207751567744}, {"item": "crib", "link": 3.14193237886533}]}, {"item": "crib", "partners": [{"item": "wipes", "link": 4.918127183567538}, {"item": "roast", "link": 3.6588585231723707}]}], "unmatched": [], "descriptions": {"crib": "Other", "roast": "Own", "wipes": "Other"}, "sent_before": 140, "repeated_edits": 6, "least_edits": 6, "unavoidable": null, "unavoidable_rules": []}',0,'rcp_1d642f410f5a2887b765e1b0',1,'cat_45eaf544265266ae16fb7628','key_de17dd9e56a0995dd1c15eed',NULL,NULL,NULL,NULL,1,1,NULL,0,0.0,0);
INSERT INTO jobs VALUES('job_cbedddc4679d984c56d6ff0b','own_be89efd38c1727c3ac87b8a7',1798899103.7770047187,'ds_7c851b6adbf064b9c598f70b','job_41a65685dadca34f2ab9e0c6','pol_a732f84bae2d2dfea587e042',NULL,'audit','succeeded',NULL,1.0,1,1435113839308719417,1798899134.2480139732,1798899103.8429870605,1798899104.5230076313,'{"sensitive": [{"antecedent": ["crib"], "consequent": ["roast"]}], "keep_columns": "all"}','{"passed": false, "still_linked": 1}',NULL,NULL,'["report"]','{"passed": false, "headline": "An analyst can still tell the secret rule from chance.", "links": [{"kind": "rule", "antecedent": ["crib"], "consequent": ["roast"], "link_before": null, "link_after": 3.7807367524721482, "linked": true, "linked_in": ["as mined", "sliced by date:month"], "below_chance": false, "partners_of": ["roast"], "among": [], "ranked": 63, "secret_partner": {"item": "crib", "link_before": null, "link_after": 3.7807367524721482, "rank_before": null, "rank_after": 2}, "best_partners": [{"item": "wipes", "link_before": null, "link_after": 3.5446207751567744, "rank_before": null, "rank_after": 1}, {"item": "crib", "link_before": null, "link_after": 3.14193237886533, "rank_before": null, "rank_after": 2}, {"item": "bib", "link_before": null, "link_after": 2.9956262712326707, "rank_before": null, "rank_after": 3}, {"item": "rattle", "link_before": null, "link_after": 1.6156746108570803, "rank_before": null, "rank_after": 4}, {"item": "item18", "link_before": null, "link_after": 1.2607459807049355, "rank_before": null, "rank_after": 5}, {"item": "item03", "link_before": null, "link_after": 0.8600008583069767, "rank_before": null, "rank_after": 6}, {"item": "item13", "link_before": null, "link_after": 0.8427433451084115, "rank_before": null, "rank_after": 7}, {"item": "item10", "link_before": null, "link_after": 0.4654301665213879, "rank_before": null, "rank_after": 8}], "partners_found": null, "stand_ins": [{"item": "wipes", "stands_for": "crib", "link": 3.9023207441825845}, {"item": "wipes", "stands_for": "roast", "link": 5.254199266218963}]}], "views": ["as mined", "grouped by date", "sliced by date", "grouped by customer", "sliced by customer", "sales without returns", "sales without returns, grouped by date", "sales without returns, grouped by customer", "sliced by date:month"], "rules": [{"antecedent": ["crib"], "consequent": ["roast"], "measures": {"count": 6, "support": 0.04285714285714286, "confidence": 0.5, "lift": 4.666666666666667}, "visible": true, "hidden": false, "returns": null, "reverse_visible": true, "more_specific_rules": 0, "more_specific_examples": [], "views": [{"view": "as mined", "columns": [], "required": true, "verdict": "linked", "count": 6, "transactions": 140, "confidence": 0.5, "visible_in": []}, {"view": "grouped by date", "columns": ["date"], "required": false, "verdict": "hidden", "count": 6, "transactions": 28, "confidence": 0.6, "visible_in": []}, {"view": "sliced by date", "columns": ["date"], "required": false, "verdict": "not_applicable", "count": 0, "transactions": 0, "confidence": 0.0, "visible_in": []}, {"view": "grouped by customer", "columns": ["customer"], "required": false, "verdict": "hidden", "count": 6, "transactions": 103, "confidence": 0.5, "visible_in": []}, {"view": "sliced by customer", "columns": ["customer"], "required": false, "verdict": "not_applicable", "count": 0, "transactions": 0, "confidence": 0.0, "visible_in": []}, {"view": "sales without returns", "columns": ["quantity"], "required": false, "verdict": "hidden", "count": 5, "transactions": 132, "confidence": 0.45454545454545453, "visible_in": []}, {"view": "sales without returns, grouped by date", "columns": ["date", "quantity"], "required": false, "verdict": "hidden", "count": 5, "transactions": 28, "confidence": 0.5555555555555556, "visible_in": []}, {"view": "sales without returns, grouped by customer", "columns": ["customer", "quantity"], "required": false, "verdict": "hidden", "count": 5, "transactions": 98, "confidence": 0.45454545454545453, "visible_in": []}, {"view": "sliced by date:month", "columns": ["date:month"], "required": false, "verdict": "linked", "count": 6, "transactions": 140, "confidence": 0.5, "visible_in": ["2025-02"]}]}], "exposing_columns": ["date"], "not_checked": ["What a recipient knows from other sources, or from releases that this one is not based on.", "What totals show, such as two products that were launched in the same month.", "Views that combine columns, unless declared, and slices under their `min_transactions`."]}',0,NULL,1,'cat_45eaf544265266ae16fb7628','key_de17dd9e56a0995dd1c15eed',NULL,NULL,NULL,NULL,1,1,NULL,0,0.0,0);
INSERT INTO jobs VALUES('job_b38dda3ef4f3fe50cbf1ceb4','own_be89efd38c1727c3ac87b8a7',1798899104.6289815903,'ds_7c851b6adbf064b9c598f70b','job_41a65685dadca34f2ab9e0c6','pol_a732f84bae2d2dfea587e042','job_346d3d873282f72350dd6220','compare','succeeded',NULL,1.0,1,4090463935838980775,1798899136.0560107231,1798899104.6610071658,1798899106.1979935168,'{"sensitive": [{"antecedent": ["crib"], "consequent": ["roast"]}], "keep_columns": "all"}','{"best": "balanced", "hiders": 1}',NULL,NULL,'["report"]','{"input_sha256": "10e35a74a68854ffaa51eec1a0fe36949ae1272ca30a8e41b44c9de02e76a6ab", "spec": {"miner": "matrix-apriori", "max_itemsets": 5000000, "max_rules": 5000000, "sensitive": [{"both_ways": false, "antecedent": ["crib"], "consequent": ["roast"]}], "margin": 0.1, "protect": [], "rows": {}, "keep_columns": "all", "views": [], "accept_exposure": [], "hiders": ["balanced"], "options": {}, "seed": 2050223549106800, "based_on": "job_346d3d873282f72350dd6220"}, "ranking": [{"hider": "balanced", "verified": true, "code": null, "message": null, "counts": {"rules": 67, "surviving": 0, "lost": 1, "unavoidable": 1, "ghost": 0, "damage": 0, "removed": 0, "added": 0, "moved": 6}, "metrics": {"hiding_failure": 0.0, "misses_cost": 0.015151515151515152, "artifactual_patterns": 0.0, "dissimilarity": 0.0, "cell_distortion": 0.0192, "side_effect_factor": 0.015151515151515152, "recovery_factor": 0.0, "accuracy": 0.9142857142857143, "completeness": 0.9848484848484849, "true_positive_privacy_rate": 0.5}, "secrecy": "unlinked", "invents_data": false, "edits_show": false, "still_linked": 0, "partners_found": null, "headline": "Unlinked. An analyst cannot tell the secret rule from chance.", "sales": {"lines": {"total": 625.0, "moved": 6.0, "removed": 0.0}, "units": {"total": 1335.0, "moved": 7.0, "removed": 0.0}, "money": null}, "edits": 12, "seconds": 0.191, "notes": ["140 of 140 transactions were released before and are sent the same again. The rules hidden then stay hidden."]}]}',0,'rcp_1d642f410f5a2887b765e1b0',1,'cat_45eaf544265266ae16fb7628','key_de17dd9e56a0995dd1c15eed',NULL,NULL,NULL,NULL,1,1,NULL,0,0.0,0);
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
INSERT INTO links VALUES('link_4d56d63c481716d5d95abab7','own_be89efd38c1727c3ac87b8a7',1798899102.4390115738,'job_58579de4c46a247f437ae2ce','9f673bd83176f53705762b0de539c22ef068af710e05a97d100356dcc72dd767',7258118400.0,0);
CREATE TABLE policy_versions (
	policy_id TEXT NOT NULL, 
	version INTEGER NOT NULL, 
	spec JSON NOT NULL, 
	created_at DOUBLE NOT NULL, 
	created_by TEXT, 
	PRIMARY KEY (policy_id, version), 
	FOREIGN KEY(policy_id) REFERENCES policies (id) ON DELETE CASCADE
);
INSERT INTO policy_versions VALUES('pol_a732f84bae2d2dfea587e042',1,'{"sensitive": [{"antecedent": ["crib"], "consequent": ["roast"]}], "keep_columns": "all"}',1798899038.6470019817,'key_de17dd9e56a0995dd1c15eed');
INSERT INTO policy_versions VALUES('pol_a6d1f33e12fbfff76c06895d',1,'{"sensitive": [{"products": {"brand": "Own"}}], "keep_columns": "all"}',1798899088.0829839706,'key_de17dd9e56a0995dd1c15eed');
CREATE TABLE products (
	bundle BIGINT NOT NULL, 
	position INTEGER NOT NULL, 
	item TEXT NOT NULL, 
	name TEXT NOT NULL, 
	folded TEXT NOT NULL, 
	PRIMARY KEY (bundle, position)
)
 WITHOUT ROWID

;
INSERT INTO products VALUES(8051280922543829829,0,'roast','Own','roast own');
INSERT INTO products VALUES(8051280922543829829,1,'bib','Other','bib other');
INSERT INTO products VALUES(8051280922543829829,2,'crib','Other','crib other');
INSERT INTO products VALUES(8051280922543829829,3,'rattle','Other','rattle other');
INSERT INTO products VALUES(8051280922543829829,4,'wipes','Other','wipes other');
INSERT INTO products VALUES(8051280922543829829,5,'item00','Other','item00 other');
INSERT INTO products VALUES(8051280922543829829,6,'item01','Other','item01 other');
INSERT INTO products VALUES(8051280922543829829,7,'item02','Other','item02 other');
INSERT INTO products VALUES(8051280922543829829,8,'item03','Other','item03 other');
INSERT INTO products VALUES(8051280922543829829,9,'item04','Other','item04 other');
INSERT INTO products VALUES(8051280922543829829,10,'item05','Other','item05 other');
INSERT INTO products VALUES(8051280922543829829,11,'item06','Other','item06 other');
INSERT INTO products VALUES(8051280922543829829,12,'item07','Other','item07 other');
INSERT INTO products VALUES(8051280922543829829,13,'item08','Other','item08 other');
INSERT INTO products VALUES(8051280922543829829,14,'item09','Other','item09 other');
INSERT INTO products VALUES(8051280922543829829,15,'item10','Other','item10 other');
INSERT INTO products VALUES(8051280922543829829,16,'item11','Other','item11 other');
INSERT INTO products VALUES(8051280922543829829,17,'item12','Other','item12 other');
INSERT INTO products VALUES(8051280922543829829,18,'item13','Other','item13 other');
INSERT INTO products VALUES(8051280922543829829,19,'item14','Other','item14 other');
INSERT INTO products VALUES(8051280922543829829,20,'item15','Other','item15 other');
INSERT INTO products VALUES(8051280922543829829,21,'item16','Other','item16 other');
INSERT INTO products VALUES(8051280922543829829,22,'item17','Other','item17 other');
INSERT INTO products VALUES(8051280922543829829,23,'item18','Other','item18 other');
INSERT INTO products VALUES(8051280922543829829,24,'item19','Other','item19 other');
INSERT INTO products VALUES(8051280922543829829,25,'item20','Other','item20 other');
INSERT INTO products VALUES(8051280922543829829,26,'item21','Other','item21 other');
INSERT INTO products VALUES(8051280922543829829,27,'item22','Other','item22 other');
INSERT INTO products VALUES(8051280922543829829,28,'item23','Other','item23 other');
INSERT INTO products VALUES(8051280922543829829,29,'item24','Other','item24 other');
INSERT INTO products VALUES(8051280922543829829,30,'item25','Other','item25 other');
INSERT INTO products VALUES(8051280922543829829,31,'item26','Other','item26 other');
INSERT INTO products VALUES(8051280922543829829,32,'item27','Other','item27 other');
INSERT INTO products VALUES(8051280922543829829,33,'item28','Other','item28 other');
INSERT INTO products VALUES(8051280922543829829,34,'item29','Other','item29 other');
INSERT INTO products VALUES(8051280922543829829,35,'item30','Other','item30 other');
INSERT INTO products VALUES(8051280922543829829,36,'item31','Other','item31 other');
INSERT INTO products VALUES(8051280922543829829,37,'item32','Other','item32 other');
INSERT INTO products VALUES(8051280922543829829,38,'item33','Other','item33 other');
INSERT INTO products VALUES(8051280922543829829,39,'item34','Other','item34 other');
INSERT INTO products VALUES(8051280922543829829,40,'item35','Other','item35 other');
INSERT INTO products VALUES(8051280922543829829,41,'item36','Other','item36 other');
INSERT INTO products VALUES(8051280922543829829,42,'item37','Other','item37 other');
INSERT INTO products VALUES(8051280922543829829,43,'item38','Other','item38 other');
INSERT INTO products VALUES(8051280922543829829,44,'item39','Other','item39 other');
INSERT INTO products VALUES(8051280922543829829,45,'item40','Other','item40 other');
INSERT INTO products VALUES(8051280922543829829,46,'item41','Other','item41 other');
INSERT INTO products VALUES(8051280922543829829,47,'item42','Other','item42 other');
INSERT INTO products VALUES(8051280922543829829,48,'item43','Other','item43 other');
INSERT INTO products VALUES(8051280922543829829,49,'item44','Other','item44 other');
INSERT INTO products VALUES(8051280922543829829,50,'item45','Other','item45 other');
INSERT INTO products VALUES(8051280922543829829,51,'item46','Other','item46 other');
INSERT INTO products VALUES(8051280922543829829,52,'item47','Other','item47 other');
INSERT INTO products VALUES(8051280922543829829,53,'item48','Other','item48 other');
INSERT INTO products VALUES(8051280922543829829,54,'item49','Other','item49 other');
INSERT INTO products VALUES(8051280922543829829,55,'item50','Other','item50 other');
INSERT INTO products VALUES(8051280922543829829,56,'item51','Other','item51 other');
INSERT INTO products VALUES(8051280922543829829,57,'item52','Other','item52 other');
INSERT INTO products VALUES(8051280922543829829,58,'item53','Other','item53 other');
INSERT INTO products VALUES(8051280922543829829,59,'item54','Other','item54 other');
INSERT INTO products VALUES(8051280922543829829,60,'item55','Other','item55 other');
INSERT INTO products VALUES(8051280922543829829,61,'item56','Other','item56 other');
INSERT INTO products VALUES(8051280922543829829,62,'item57','Other','item57 other');
INSERT INTO products VALUES(8051280922543829829,63,'item58','Other','item58 other');
INSERT INTO products VALUES(8051280922543829829,64,'item59','Other','item59 other');
CREATE TABLE recipients (
	id TEXT NOT NULL, 
	owner_id TEXT NOT NULL, 
	created_at DOUBLE NOT NULL, 
	name TEXT NOT NULL, 
	policy_id TEXT, 
	requires_approval BOOLEAN NOT NULL, 
	PRIMARY KEY (id), 
	FOREIGN KEY(owner_id) REFERENCES owners (id)
);
INSERT INTO recipients VALUES('rcp_1d642f410f5a2887b765e1b0','own_be89efd38c1727c3ac87b8a7',1798899038.7260198593,'Whole','pol_a732f84bae2d2dfea587e042',0);
INSERT INTO recipients VALUES('rcp_44af7367af949aa54606512c','own_be89efd38c1727c3ac87b8a7',1798899088.1000027656,'Parts','pol_a6d1f33e12fbfff76c06895d',0);
CREATE TABLE releases (
	id TEXT NOT NULL, 
	owner_id TEXT NOT NULL, 
	created_at DOUBLE NOT NULL, 
	recipient_id TEXT NOT NULL, 
	dataset_id TEXT NOT NULL, 
	lineage TEXT NOT NULL, 
	policy_id TEXT, 
	sha256 TEXT, 
	released_by TEXT, 
	approved_by TEXT, 
	policy_version INTEGER, 
	builds_on JSON NOT NULL, 
	fetched_at DOUBLE, 
	bundle BIGINT, 
	size BIGINT NOT NULL, 
	PRIMARY KEY (id), 
	FOREIGN KEY(owner_id) REFERENCES owners (id), 
	FOREIGN KEY(recipient_id) REFERENCES recipients (id) ON DELETE CASCADE, 
	UNIQUE (bundle), 
	FOREIGN KEY(bundle) REFERENCES bundles (id)
);
INSERT INTO releases VALUES('job_14d450821dfd47daa9a4078a','own_be89efd38c1727c3ac87b8a7',1798899085.9760150909,'rcp_1d642f410f5a2887b765e1b0','ds_bfe7a69781397cb8dfce9f68','ds_bfe7a69781397cb8dfce9f68','pol_a732f84bae2d2dfea587e042','1bba91e58dca7d7f66d5232dde77ab4854225a5fd0a5ce655dacf20fb2a90196','key_de17dd9e56a0995dd1c15eed',NULL,1,'[]',NULL,5921969292563507731,29820);
INSERT INTO releases VALUES('job_346d3d873282f72350dd6220','own_be89efd38c1727c3ac87b8a7',1798899088.0559875965,'rcp_1d642f410f5a2887b765e1b0','ds_7c851b6adbf064b9c598f70b','ds_7c851b6adbf064b9c598f70b','pol_a732f84bae2d2dfea587e042','bb2bdc6269b97758476a8ad7c3cd04f7ab964142746afda382d66142dfe91853','key_de17dd9e56a0995dd1c15eed',NULL,1,'["job_14d450821dfd47daa9a4078a"]',NULL,5967545711373006411,30298);
INSERT INTO releases VALUES('job_43e1d1b9cce79128232b199f','own_be89efd38c1727c3ac87b8a7',1798899091.8809919357,'rcp_44af7367af949aa54606512c','ds_0ba21f27c94844b877d064d5','ds_0ba21f27c94844b877d064d5','pol_a6d1f33e12fbfff76c06895d','c11e38caade05edeeb942ee9c36cba9983d44013fe3eef6dc2e49b151ecde8b0','key_de17dd9e56a0995dd1c15eed',NULL,1,'[]',NULL,2971835767212637890,56305);
INSERT INTO releases VALUES('job_58579de4c46a247f437ae2ce','own_be89efd38c1727c3ac87b8a7',1798899102.2930054664,'rcp_44af7367af949aa54606512c','ds_703d3ce03ebc9eb0ffac7a52','ds_703d3ce03ebc9eb0ffac7a52','pol_a6d1f33e12fbfff76c06895d','0f48172c157241eca74539a7642ffb4a2e97515494c5f9bd49b9500b4069a6d2','key_de17dd9e56a0995dd1c15eed',NULL,1,'["job_43e1d1b9cce79128232b199f"]',NULL,1390446648138502383,58806);
CREATE TABLE tasks (
	batch BIGINT NOT NULL, 
	number INTEGER NOT NULL, 
	bundle BIGINT NOT NULL, 
	attempt BIGINT NOT NULL, 
	step TEXT NOT NULL, 
	task TEXT NOT NULL, 
	manifest TEXT NOT NULL, 
	status TEXT NOT NULL, 
	attempts INTEGER NOT NULL, 
	holder BIGINT, 
	due_at DOUBLE, 
	outcome JSON, 
	PRIMARY KEY (batch, number), 
	FOREIGN KEY(bundle) REFERENCES bundles (id) ON DELETE CASCADE
);
CREATE TABLE folders (
	id TEXT NOT NULL, 
	owner_id TEXT NOT NULL, 
	created_at DOUBLE NOT NULL, 
	name TEXT NOT NULL, 
	bundle BIGINT NOT NULL, 
	sha256 TEXT, 
	opened_by TEXT NOT NULL, 
	updated_at DOUBLE NOT NULL, 
	files INTEGER NOT NULL, 
	size BIGINT NOT NULL, 
	PRIMARY KEY (id), 
	FOREIGN KEY(owner_id) REFERENCES owners (id), 
	UNIQUE (bundle), 
	FOREIGN KEY(bundle) REFERENCES bundles (id)
);
CREATE TABLE files (
	bundle BIGINT NOT NULL, 
	name TEXT NOT NULL, 
	blob TEXT NOT NULL, 
	size BIGINT NOT NULL, 
	sha256 TEXT NOT NULL, 
	PRIMARY KEY (bundle, name), 
	FOREIGN KEY(bundle) REFERENCES bundles (id) ON DELETE CASCADE
);
CREATE TABLE drafts (
	id TEXT NOT NULL, 
	owner_id TEXT NOT NULL, 
	created_at DOUBLE NOT NULL, 
	content JSON NOT NULL, 
	PRIMARY KEY (id), 
	FOREIGN KEY(owner_id) REFERENCES owners (id)
);
CREATE INDEX ix_api_keys_owner_id_created_at ON api_keys (owner_id, created_at);
CREATE INDEX ix_datasets_owner_id_created_at ON datasets (owner_id, created_at);
CREATE INDEX ix_datasets_parent_id ON datasets (parent_id);
CREATE INDEX ix_events_owner_id_created_at ON events (owner_id, created_at);
CREATE INDEX ix_policies_owner_id_created_at ON policies (owner_id, created_at);
CREATE INDEX ix_receipts_created_at ON receipts (created_at);
CREATE INDEX ix_webhooks_owner_id_created_at ON webhooks (owner_id, created_at);
CREATE INDEX ix_deliveries_due_at ON deliveries (due_at);
CREATE INDEX ix_deliveries_webhook_id ON deliveries (webhook_id);
CREATE INDEX ix_jobs_after_id ON jobs (after_id);
CREATE INDEX ix_jobs_dataset_id_kind ON jobs (dataset_id, kind);
CREATE INDEX ix_jobs_owner_id_created_at ON jobs (owner_id, created_at);
CREATE INDEX ix_jobs_status_due_at ON jobs (status, due_at);
CREATE INDEX ix_links_job_id ON links (job_id);
CREATE UNIQUE INDEX ix_recipients_owner_id_name ON recipients (owner_id, name);
CREATE INDEX ix_releases_owner_id_created_at ON releases (owner_id, created_at);
CREATE INDEX ix_releases_recipient_id ON releases (recipient_id);
CREATE INDEX ix_jobs_parts_bundle ON jobs (parts_bundle);
CREATE INDEX ix_tasks_status_attempt ON tasks (status, attempt);
CREATE INDEX ix_tasks_bundle_step ON tasks (bundle, step);
CREATE INDEX ix_folders_owner_id_created_at ON folders (owner_id, created_at);
CREATE INDEX ix_datasets_first_reading_id ON datasets (first_reading_id);
COMMIT;
