-- name: columns
select attname::text as name, typname::text as type
from pg_attribute join pg_type on pg_type.oid = atttypid
where attrelid = format('lexicon.%I', $1::text)::regclass and attnum > 0 and not attisdropped
order by attnum;

-- name: standing
-- Who the caller is and what it may do. The catalog is read since naming a table takes a right to its schema.
select quote_ident(current_user) as caller, pg_is_in_recovery() as is_replica, n.oid is not null as has_schema,
    case
        when not has_schema_privilege(n.oid, 'usage') then 'none'
        when c.oid is null then null
        when has_table_privilege(c.oid, 'insert') and not pg_is_in_recovery() then 'write'
        when has_table_privilege(c.oid, 'select') then 'read'
        else 'none'
    end as rights
from (select) caller
left join pg_namespace n on nspname = 'lexicon'
left join pg_class c on relnamespace = n.oid and relname = 'dictionary';

-- name: nothing
select;
