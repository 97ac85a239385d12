-- name: revision
select revision::text from lexicon.dictionary where name = $1::text;

-- name: dictionaries
-- The one named, or all of them.
select number, name, language, senses, source, license, changes, rules, revision::text
from lexicon.dictionary
where name = $1::text or $1::text is null
order by name collate "C";

-- name: spaces
select number, name, dimensions, origin, senses, words, changes, total, settings::text
from lexicon.space
where dictionary = $1::integer
order by number;

-- name: claim_dictionary
-- Locks the row, and makes it if need be. A rival writer waits here. A new row has the revision given.
insert into lexicon.dictionary (name, language, senses, changes, next_position, rules, revision)
values ($1::text, '', 0, 0, 0, $2::integer, $3::text::uuid)
on conflict (name) do update set senses = dictionary.senses
returning revision::text;

-- name: lock_dictionary
select number from lexicon.dictionary where name = $1::text for no key update;

-- name: describe_dictionary
update lexicon.dictionary
set language = $2::text, source = $3::text, license = $4::text
where number = $1::integer;

-- name: revise_dictionary
update lexicon.dictionary
set senses = senses + $2::bigint, changes = changes + $3::bigint, next_position = coalesce($4::bigint, next_position),
    revision = gen_random_uuid()
where number = $1::integer;

-- name: set_rules
update lexicon.dictionary set rules = $2::integer where number = $1::integer;

-- name: next_position
select next_position from lexicon.dictionary where number = $1::integer;

-- name: delete_dictionary
delete from lexicon.dictionary where number = $1::integer;

-- name: create_space
insert into lexicon.space (dictionary, name, dimensions, origin, senses, total, settings)
values ($1::integer, $2::text, $3::integer, $4::text, 0, array_fill(0::float8, array[$3::integer]), $5::text::jsonb)
returning number, name, dimensions, origin, senses, words, changes, total, settings::text;

-- name: tally_space
update lexicon.space
set senses = $2::bigint, words = $3::bigint, changes = changes + $4::bigint, total = $5::float8[]
where number = $1::integer;

-- name: set_space_aside
-- Frees its name, in a transaction that goes on to delete it.
update lexicon.space set name = gen_random_uuid()::text where number = $1::integer;

-- name: delete_space
with senses as (delete from lexicon.sense_vector where space = $1::integer),
words as (delete from lexicon.word_vector where space = $1::integer)
delete from lexicon.space where number = $1::integer;
