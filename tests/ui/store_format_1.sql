-- A store as format version 1 was released. Never change it: every later release must open it.
PRAGMA user_version = 1;
BEGIN TRANSACTION;
CREATE TABLE files (review TEXT NOT NULL REFERENCES reviews ON DELETE CASCADE, position INTEGER NOT NULL,
            name TEXT NOT NULL, sha256 TEXT NOT NULL, stored_as TEXT NOT NULL, PRIMARY KEY (review, position));
INSERT INTO "files" VALUES('9c637a5baf7be67f5fc7c2d39dbd62a5',0,'march.csv','37b155954ba22e7ee9f2f2fc62d6ccbbd1938e01e61fa7f0eaca850ebd595a9a','6e8f38c6d7f92e37a233579cfc8a1a04');
INSERT INTO "files" VALUES('9c637a5baf7be67f5fc7c2d39dbd62a5',1,'new.csv','7998571a702c17748527722078e3751364758e673844adf0ef149b25cec8ce30','53c4b488d2793df493f42d0d184349dc');
CREATE TABLE holders (holder TEXT NOT NULL, owner TEXT NOT NULL REFERENCES owners, UNIQUE (holder, owner));
INSERT INTO "holders" VALUES('me','a34750a641c90eab82c60ee99d0c3ac6');
CREATE TABLE links (token TEXT PRIMARY KEY, review TEXT NOT NULL REFERENCES reviews ON DELETE CASCADE,
            kind TEXT NOT NULL, UNIQUE (review, kind));
INSERT INTO "links" VALUES('LmY_ofbQykixQaqbgmQK2GAfrAUGYW9i7iLNJ2ExIw8','9c637a5baf7be67f5fc7c2d39dbd62a5','open');
CREATE TABLE owners (id TEXT PRIMARY KEY, recovery TEXT NOT NULL UNIQUE);
INSERT INTO "owners" VALUES('a34750a641c90eab82c60ee99d0c3ac6','ZarAH6zZ6jHbYQgZZYIFtmCDoGFmRJ5Fke_A6O7bcTo');
CREATE TABLE reviews (id TEXT PRIMARY KEY, owner TEXT NOT NULL REFERENCES owners, name TEXT NOT NULL,
            saved_at REAL NOT NULL, version INTEGER NOT NULL, model TEXT NOT NULL, auc REAL NOT NULL,
            size INTEGER NOT NULL, choices BLOB NOT NULL);
INSERT INTO "reviews" VALUES('9c637a5baf7be67f5fc7c2d39dbd62a5','a34750a641c90eab82c60ee99d0c3ac6','三月',1.79891640459849190712e+09,1,'score',0.875,1600,CAST('{"settings":"{\n  \"format_version\": 2,\n  \"layouts\": [\n    {\n      \"encoding\": null,\n      \"separator\": null,\n      \"header_row\": null,\n      \"sheet\": null\n    }\n  ],\n  \"columns\": {\n    \"label\": \"label\",\n    \"scores\": [\n      \"score\"\n    ],\n    \"positive\": [\n      \"1\"\n    ],\n    \"negative\": [],\n    \"left_out\": [],\n    \"one_vs_rest\": false,\n    \"count\": \"\",\n    \"weight\": \"\",\n    \"decimal\": null,\n    \"combine\": \"id\",\n    \"ids\": [],\n    \"confidence_in\": \"\",\n    \"model_column\": \"\",\n    \"score_class\": \"\",\n    \"as_is\": []\n  },\n  \"settings\": {\n    \"model\": \"score\",\n    \"lower_is_positive\": [],\n    \"thresholds\": {\n      \"score\": 0.75\n    },\n    \"prevalence\": null,\n    \"cost_fp\": null,\n    \"cost_fn\": null,\n    \"constraints\": {\n      \"min_recall\": 0.9\n    },\n    \"mailed\": null,\n    \"list_size\": null,\n    \"cost_per_item\": 80,\n    \"value_per_response\": null,\n    \"value_column\": null,\n    \"fixed_cost\": null,\n    \"budget\": null,\n    \"max_fpr\": null,\n    \"segment\": null,\n    \"bootstrap\": false\n  }\n}\n","mailing":{"has_file":true,"layout":{"encoding":null,"separator":";","header_row":null,"sheet":null},"columns":{"label":null,"scores":["p"],"positive":[],"negative":[],"left_out":[],"one_vs_rest":false,"count":null,"weight":null,"decimal":null,"combine":"id","ids":[],"confidence_in":null,"model_column":null,"score_class":null,"as_is":[]},"top":1},"view":{"in_percent":true}}' AS BLOB));
CREATE INDEX reviews_by_owner ON reviews (owner, saved_at);
COMMIT;
