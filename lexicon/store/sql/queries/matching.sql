-- Long lists arrive as array literals, which are several times quicker to write than adapted arrays.

-- name: hits
-- The wordforms that have one of some keys, or one of some openings. Of a key's, those come back that are at
-- its first step or at most at step $4. The subselects keep the planner from weighing each item of the lists,
-- which takes longer than fetching them.
select key, step, form, via, sense, headword, sense as vector
from (
    select *, min(step) over (partition by key) as first
    from lexicon.wordform
    where key = any ((select $2::text::text[])::text[]) and dictionary = $1::integer
) found
where step <= greatest(first, $4::integer)
union all
select key, step, form, via, sense, headword, sense as vector
from lexicon.wordform
where opening = any ((select $3::text::text[])::text[]) and dictionary = $1::integer;

-- name: described_hits
-- The rows of `hits` up to step $4, each followed by its row of `senses`. Nothing comes back unless $2 is the
-- dictionary's revision, and then a row of nulls stands for no hits.
select found.*
from lexicon.dictionary d
left join (
    select w.key, w.step, w.form, w.via, w.sense, w.headword, w.sense as vector,
        s.id, h.word, s.pos, s.gloss, coalesce(h.sense_order, 0) as rank, s.position as place
    from (
        select *, min(step) over (partition by key) as first
        from lexicon.wordform
        where key = any ((select $3::text::text[])::text[]) and dictionary = $1::integer
    ) w
    join lexicon.headword h on h.sense = w.sense and h.position = w.headword
    join lexicon.sense s on s.number = w.sense
    where w.step <= greatest(w.first, $4::integer)
) found on true
where d.number = $1::integer and d.revision = $2::text::uuid;

-- name: word_hits
-- The words with vectors of their own that have one of some keys.
select key, word, position
from lexicon.word_vector
where key = any ((select $2::text::text[])::text[]) and space = $1::integer and not is_zero;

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
