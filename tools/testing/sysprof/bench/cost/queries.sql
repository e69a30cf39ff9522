-- SPDX-License-Identifier: GPL-2.0
-- Prints how many microseconds a fixed amount of work took once all was warm.
CREATE TABLE parcels(id INTEGER PRIMARY KEY, town INTEGER, note TEXT);
CREATE INDEX by_note ON parcels(note);
CREATE TABLE times(day REAL);
CREATE VIEW round AS SELECT 0 AS number;
CREATE TRIGGER work INSTEAD OF INSERT ON round BEGIN
  INSERT INTO parcels
  WITH RECURSIVE n(value) AS (SELECT 1 UNION ALL SELECT value + 1 FROM n WHERE value < 500)
  SELECT value, value * 7919 % 50, printf('parcel %x', value * 2654435761 % 4294967296) FROM n;
  SELECT town, count(DISTINCT note) FROM parcels WHERE note LIKE '%a%' GROUP BY town;
  DELETE FROM parcels WHERE id > 0;
END;

INSERT INTO round SELECT value FROM generate_series(1, 160);
INSERT INTO times VALUES(julianday('now'));
INSERT INTO round SELECT value FROM generate_series(1, 40);
SELECT CAST((julianday('now') - day) * 86400e6 AS INTEGER) FROM times;
