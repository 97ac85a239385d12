-- name: columns
select attname::text as name, typname::text as type
from pg_attribute join pg_type on pg_type.oid = atttypid
where attrelid = format('lexicon.%I', $1::text)::regclass and attnum > 0 and not attisdropped
order by attnum;
