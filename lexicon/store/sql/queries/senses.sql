-- name: sense_digests
select id, number, position, digest from lexicon.sense where dictionary = $1::integer;

-- name: sense_number
select number from lexicon.sense where dictionary = $1::integer and id = $2::text;

-- name: sense_numbers
select number from lexicon.sense where dictionary = $1::integer order by position;

-- name: corpus
select number, pos, gloss,
    array(select word from lexicon.headword where sense = s.number and word <> '' order by position) as headwords
from lexicon.sense s
where dictionary = $1::integer
order by position;

-- name: take_sense_numbers
select nextval('lexicon.sense_number_seq') from generate_series(1, $1::integer);

-- name: move_senses
update lexicon.sense s set position = moved.position
from unnest($1::text::bigint[], $2::text::bigint[]) as moved (number, position)
where s.number = moved.number;

-- name: sense_positions
select number, position from lexicon.sense where number = any ($1::text::bigint[]);

-- name: tied_positions
select number, position from (
    select number, position, row_number() over (partition by position order by changed, number) as turn
    from lexicon.sense where dictionary = $1::integer
) ranked
where turn > 1
order by position, turn;

-- name: delete_senses
with headwords as (delete from lexicon.headword where sense = any ($1::text::bigint[])),
wordforms as (delete from lexicon.wordform where sense = any ($1::text::bigint[])),
examples as (delete from lexicon.example where sense = any ($1::text::bigint[])),
relations as (delete from lexicon.relation where sense = any ($1::text::bigint[]))
delete from lexicon.sense where number = any ($1::text::bigint[]);

-- name: delete_wordforms
delete from lexicon.wordform where sense = any ($1::text::bigint[]);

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
select sense, form, via, headword
from lexicon.wordform
where sense = any ($1::text::bigint[]) and position is not null
order by position;

-- name: entry_examples
select sense, example from lexicon.example where sense = any ($1::text::bigint[]) order by position;

-- name: entry_relations
select sense, kind, target from lexicon.relation where sense = any ($1::text::bigint[]) order by position;

-- name: other_ids
-- Of the senses whose id is not the one that their source gave.
select number, id from lexicon.sense where dictionary = $1::integer and id is distinct from source_id #>> '{}';

-- name: sense_facts
-- A root that the source gave comes before one that Lexicon derived.
select s.number, s.id,
    (select form from lexicon.wordform where sense = s.number and via = 'root' order by position, headword, form limit 1) as root,
    to_json(s.changed) #>> '{}' as changed
from unnest($2::text[]) with ordinality as given (id, place)
cross join lateral (select * from lexicon.sense where dictionary = $1::integer and id = given.id offset 0) s
order by given.place;

-- name: target_words
select r.target, found.word
from lexicon.relation r
cross join lateral (
    select h.word from lexicon.sense t join lexicon.headword h on h.sense = t.number and h.position = 0
    where t.dictionary = $1::integer and t.id = r.target
    offset 0
) found
where r.sense = any ($2::text::bigint[]);

-- name: ids_with_vector
select s.id from lexicon.sense_vector v join lexicon.sense s on s.number = v.sense
where v.space = $1::integer
limit $2::bigint;

-- name: sample_statistics
-- A small sample is enough for plans that go by index, and takes a tenth of the time.
select set_config('default_statistics_target', '10', true);

-- name: analyze_senses
analyze (skip_locked) lexicon.dictionary, lexicon.space, lexicon.sense, lexicon.headword, lexicon.wordform,
    lexicon.sense_vector, lexicon.example, lexicon.relation, lexicon.past_sense, lexicon.base_sense;

-- name: analyze_words
analyze (skip_locked) lexicon.space, lexicon.word_vector;

-- name: senses_with_field
select id from lexicon.sense where dictionary = $1::integer and jsonb_exists(extra, $2::text);

-- name: any_digest
select number from lexicon.sense
where dictionary = $1::integer and digest in (select decode(given, 'hex') from unnest($2::text[]) as given)
limit 1;
