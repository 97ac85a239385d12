-- name: sense_digests
select id, number, position, digest from lexicon.sense where dictionary = $1::integer;

-- name: sense_number
select number from lexicon.sense where dictionary = $1::integer and id = $2::text;

-- name: sense_numbers
select number from lexicon.sense where dictionary = $1::integer order by position;

-- name: take_sense_numbers
select nextval('lexicon.sense_number_seq') from generate_series(1, $1::integer);

-- name: move_senses
update lexicon.sense s set position = moved.position
from unnest($1::text::bigint[], $2::text::bigint[]) as moved (number, position)
where s.number = moved.number;

-- name: delete_senses
-- Returns the headwords that they had.
with senses as (delete from lexicon.sense where number = any ($2::text::bigint[])),
examples as (delete from lexicon.example where sense = any ($2::text::bigint[])),
relations as (delete from lexicon.relation where sense = any ($2::text::bigint[])),
headwords as (delete from lexicon.headword where sense = any ($2::text::bigint[]) returning word),
aliases as (
    delete from lexicon.alias
    where word = any (array(select word from headwords)) and dictionary = $1::integer
        and sense = any ($2::text::bigint[])
)
select distinct word from headwords;

-- name: delete_vectors
delete from lexicon.sense_vector where sense = any ($1::text::bigint[])
returning space, lexicon.packed(embedding) as embedding;

-- name: delete_links
delete from lexicon.link where sense = any ($1::text::bigint[]) or target = any ($1::text::bigint[]);

-- name: delete_contents
-- All that a dictionary holds, without reading any of it back.
with senses as (delete from lexicon.sense where dictionary = $1::integer returning number),
aliases as (delete from lexicon.alias where dictionary = $1::integer),
headwords as (delete from lexicon.headword where sense in (select number from senses)),
examples as (delete from lexicon.example where sense in (select number from senses)),
relations as (delete from lexicon.relation where sense in (select number from senses)),
links as (
    delete from lexicon.link
    where sense in (select number from senses) or target in (select number from senses)
)
delete from lexicon.sense_vector where sense in (select number from senses);

-- name: delete_word_aliases
delete from lexicon.alias where word = any ($2::text[]) and dictionary = $1::integer and sense is null;

-- name: word_tags
select distinct h.word, (select pos from lexicon.sense where number = h.sense) as pos
from lexicon.headword h
where h.word = any ($2::text[]) and h.dictionary = $1::integer;

-- name: entry_senses
select number, source_id::text, source_pos, gloss, extra::text
from lexicon.sense
where number = any ($1::text::bigint[]);

-- name: entry_headwords
select sense, word, frequency, sense_order
from lexicon.headword
where sense = any ($1::text::bigint[]) and word <> ''
order by position;

-- name: entry_aliases
select h.sense, a.alias, a.via, min(h.position) as headword
from lexicon.headword h
join lexicon.alias a on a.word = h.word and a.dictionary = h.dictionary and a.sense = h.sense
where h.sense = any ($1::text::bigint[]) and a.position is not null
group by h.sense, a.position, a.alias, a.via
order by a.position;

-- name: entry_examples
select sense, example from lexicon.example where sense = any ($1::text::bigint[]) order by position;

-- name: entry_relations
select sense, kind, target from lexicon.relation where sense = any ($1::text::bigint[]) order by position;

-- name: rekey_headwords
update lexicon.headword h set key = new.key
from unnest($2::text[], $3::text[]) as new (word, key)
where h.word = new.word and h.dictionary = $1::integer and h.key <> new.key;

-- name: delete_aliases_of_senses
delete from lexicon.alias
where word = any ($2::text[]) and dictionary = $1::integer and sense = any ($3::text::bigint[]);

-- name: sample_statistics
-- A small sample is enough for plans that go by index, and takes a tenth of the time.
select set_config('default_statistics_target', '10', true);

-- name: analyze
analyze (skip_locked) lexicon.dictionary, lexicon.space, lexicon.sense, lexicon.headword, lexicon.alias,
    lexicon.sense_vector, lexicon.example, lexicon.relation;
