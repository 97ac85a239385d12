-- A vector's name in its space is the number of its sense or, for a word's, the complement of its position.

-- name: vectors
-- A row for each of some lists of senses. A few hundred vectors to a row travel twice as fast as one, or as all.
select found.senses, found.embeddings
from unnest((select $2::text[])) as list
cross join lateral (
    select array_agg(sense) as senses, string_agg(lexicon.packed(embedding), '') as embeddings
    from lexicon.sense_vector
    where sense = any (list::bigint[]) and space = $1::integer
) found
where found.senses is not null;

-- name: word_vectors
select found.names, found.embeddings
from unnest((select $2::text[])) as list
cross join lateral (
    select array_agg(~position) as names, string_agg(lexicon.packed(embedding), '') as embeddings
    from lexicon.word_vector
    where position = any (list::bigint[]) and space = $1::integer
) found
where found.names is not null;

-- name: vector_names
-- For each of some headwords: its sense's vector, or else the word's, as written if possible. The last two
-- parameters say whether the space has any of either kind.
select * from (
    select h.sense, h.position, coalesce(
        case when $4::boolean then (
            select sense from lexicon.sense_vector where sense = h.sense and space = $1::integer and not is_zero
        ) end,
        case when $5::boolean then (
            select ~v.position
            from lexicon.wordform w
            join lexicon.word_vector v on v.key = w.key and v.space = $1::integer and not v.is_zero
            where w.sense = h.sense and w.headword = h.position and w.step = 0 and (w.key <> '' or v.word = w.form)
            order by v.word <> w.form, v.position
            limit 1
        ) end
    ) as name
    from unnest((select $2::text::bigint[]), (select $3::text::integer[])) as h (sense, position)
    offset 0
) named
where name is not null;

-- name: headword_places
select sense, position from lexicon.headword where sense = any ((select $1::text::bigint[])::bigint[]);

-- name: space_words
select position, word from lexicon.word_vector where space = $1::integer order by position;

-- name: count_other_words
select count(*) from lexicon.word_vector v
where space = $1::integer and not is_zero
    and not exists (select from lexicon.wordform w where w.key = v.key and w.dictionary = $2::integer and w.step = 0);

-- name: next_word_position
select coalesce(max(position) + 1, 0) from lexicon.word_vector where space = $1::integer;

-- name: delete_vectors
delete from lexicon.sense_vector where sense = any ($2::text::bigint[]) and space = $1::integer
returning lexicon.packed(embedding) as embedding;

-- name: delete_headword_vectors
delete from lexicon.word_vector
where space = $1::integer and (
    word = any (array(select word from lexicon.headword where sense = any ($2::text::bigint[])))
    or key = any (array(select key from lexicon.wordform where sense = any ($2::text::bigint[]) and step = 0 and key <> ''))
)
returning lexicon.packed(embedding) as embedding;

-- name: all_vector_names
select sense as name from lexicon.sense_vector where space = $1::integer and not is_zero
union all
select ~position from lexicon.word_vector where space = $1::integer and not is_zero
order by 1;
