-- SPDX-License-Identifier: GPL-2.0
-- Work for the demo: load a shop's orders, index them and report on them.

CREATE TABLE customers(id INTEGER PRIMARY KEY, name TEXT, region INTEGER);
CREATE TABLE orders(id INTEGER PRIMARY KEY, customer INTEGER, day TEXT, cents INTEGER, note TEXT);

INSERT INTO customers
SELECT value, printf('customer %05d', value), value * 7 % 5 FROM generate_series(0, 1999);

INSERT INTO orders
SELECT value, value * 7919 % 2000, date('2024-01-01', '+' || (value * 31 % 366) || ' days'),
       value * 104729 % 50000, printf('parcel %x', value * 2654435761 % 4294967296)
FROM generate_series(1, 30000);

CREATE INDEX orders_by_customer ON orders(customer, day);
CREATE INDEX orders_by_note ON orders(note);

UPDATE orders SET cents = cents * 9 / 10 WHERE note LIKE '%a%f%';

.mode column
SELECT region, count(*) AS orders, count(DISTINCT day) AS days, sum(cents) / 100 AS takings
FROM orders JOIN customers ON customers.id = customer
GROUP BY region ORDER BY takings DESC;
