-- Long lists arrive as array literals, which are several times quicker to write than adapted arrays.

-- name: hits
-- The headwords behind some keys, and behind every phrase that opens with one of some pairs of words.
with aliases as (
    select * from lexicon.alias
    where dictionary = $1::integer and key = any ($2::text::text[])
    union all
    select * from lexicon.alias
    where dictionary = $1::integer and strpos(key, ' ') > 0
        and split_part(key, ' ', 1) || ' ' || split_part(key, ' ', 2) = any ($3::text::text[])
)
select key, 0 as step, word as form, '' as via, sense, position
from lexicon.headword
where dictionary = $1::integer and word <> ''
    and key = any ($2::text::text[])
union all
select key, 0, word, '', sense, position
from lexicon.headword
where dictionary = $1::integer and strpos(key, ' ') > 0
    and split_part(key, ' ', 1) || ' ' || split_part(key, ' ', 2) = any ($3::text::text[])
union all
select a.key, a.step, a.alias, a.via, h.sense, h.position
from aliases a
cross join lateral (
    select sense, position from lexicon.headword
    where word = a.word and dictionary = $1::integer and (a.sense is null or sense = a.sense)
    offset 0
) h;

-- name: with_vectors
select sense from lexicon.sense_vector
where sense = any ($2::text::bigint[]) and space = $1::integer and not is_zero;

-- name: vectors
select sense, lexicon.packed(embedding) as embedding
from lexicon.sense_vector
where sense = any ($2::text::bigint[]) and space = $1::integer;

-- name: senses
-- A row for each headword of the senses given.
select h.sense, h.position, s.id, h.word, s.pos, s.gloss, coalesce(h.sense_order, 0) as rank, s.position as place
from lexicon.headword h
join lexicon.sense s on s.number = h.sense
where h.sense = any ($1::text::bigint[]) and s.number = any ($1::text::bigint[]);

-- name: count_stored
-- How many of some pairs of headword and gloss the dictionary holds. An empty word matches any.
with given as (select * from unnest($2::text[], $3::text[]) as given (word, gloss)),
stored as materialized (
    select h.word, s.gloss
    from lexicon.sense s
    join lexicon.headword h on h.sense = s.number
    where s.dictionary = $1::integer and s.gloss in (select gloss from given)
)
select count(*) from given
where (word, gloss) in (select word, gloss from stored) or word = '' and gloss in (select gloss from stored);
