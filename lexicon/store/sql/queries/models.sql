-- name: model
-- The subselects hide the values from the planner, which would otherwise plan each call anew.
select number, format, token::text, basis::text
from lexicon.model
where dictionary = (select $1::integer) and space is not distinct from (select $2::integer)
    and kind = (select $3::text) and settings = (select $4::text::jsonb);

-- name: model_settings
select settings::text from lexicon.model where dictionary = $1::integer and kind = $2::text order by number;

-- name: model_tokens
select token::text from lexicon.model where dictionary = $1::integer;

-- name: models_resting_on
select owner.name as dictionary, m.kind, s.name as space, m.settings::text
from lexicon.dictionary d
cross join lexicon.model m
join lexicon.dictionary owner on owner.number = m.dictionary
left join lexicon.space s on s.number = m.space
where d.name = $1::text and d.number in (m.dictionary, s.dictionary)
order by m.number;

-- name: model_parts
select name, part, dtype, shape from lexicon.model_array where model = $1::bigint order by name, part;

-- name: model_part
select data from lexicon.model_array where model = $1::bigint and name = $2::text and part = $3::integer;

-- name: may_store_models
select has_table_privilege('lexicon.model', 'insert') and not pg_is_in_recovery()
    and not current_setting('default_transaction_read_only')::boolean;

-- name: lock_model
-- Whoever else needs this model waits, and does not build it a second time.
select true from pg_advisory_xact_lock(hashtextextended('lexicon.model ' || $1::text, 0));

-- name: hold_model_owners
-- No row comes back if either has gone, or is about to go, since the model's snapshot.
select true from lexicon.dictionary d
where number = $1::integer
    and ($2::integer is null or exists (select from lexicon.space where number = $2::integer for key share skip locked))
for key share skip locked;

-- name: delete_model
delete from lexicon.model where number = $1::bigint;

-- name: create_model
insert into lexicon.model (dictionary, space, kind, settings, format, token, basis)
values ($1::integer, $2::integer, $3::text, $4::text::jsonb, $5::integer, $6::text::uuid, $7::text::jsonb)
returning number;

-- name: create_model_part
insert into lexicon.model_array (model, name, part, dtype, shape, data)
values ($1::bigint, $2::text, $3::integer, $4::text, $5::bigint[], $6::bytea);
