-- SPDX-License-Identifier: GPL-2.0
-- Inserts, indexes, sorts and joins. Set the parameter @rounds first.
CREATE TABLE parcels(id INTEGER PRIMARY KEY, town INTEGER, day TEXT, note TEXT);
CREATE INDEX by_note ON parcels(note);
INSERT INTO parcels
SELECT value, value * 7919 % 500, date('2024-01-01', '+' || (value * 31 % 366) || ' days'),
       printf('parcel %x', value * 2654435761 % 4294967296)
FROM generate_series(1, 2000 * @rounds);
SELECT count(*) FROM (SELECT town, count(DISTINCT day) FROM parcels GROUP BY town);
SELECT count(*) FROM parcels a JOIN parcels b USING (note) WHERE a.note LIKE '%a%f%';
