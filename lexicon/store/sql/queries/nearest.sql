-- name: probe_space
-- With no probes, the scan is exact.
select name, distance from lexicon._probe($1::integer, lexicon._vector($2::text), $3::integer, $4::integer)
order by distance, name
limit $3::integer;

-- name: nearest_allowed
-- An exact scan of the vectors that have a headword of part of speech $5 (null allows any) whose key matches all of $6.
-- With $7, a word need not be a headword. A key lacks its word's symbols, so the caller checks words that match $8.
with allowed as materialized (
    select w.sense, w.key
    from lexicon.wordform w
    join lexicon.sense s on s.number = w.sense
    where w.dictionary = $4::integer and w.step = 0 and (w.key ~ all ($6::text[]) or w.form ~ $8::text)
        and ($5::text is null or lower(s.pos) = lower($5::text))
)
select name, lexicon._cosine_distance(embedding, (select lexicon._vector($2::text))) as distance
from (
    select sense as name, embedding from lexicon.sense_vector
    where space = $1::integer and not is_zero and sense in (select sense from allowed)
    union all
    select ~position, embedding from lexicon.word_vector
    where space = $1::integer and not is_zero and (
        key in (select key from allowed) or $7::boolean and $5::text is null
            and (key ~ all ($6::text[]) or word ~ $8::text)
    )
) vectors
order by 2, 1
limit $3::integer;

-- name: named_words
-- The words that some vectors stand for, under the same filters. A word's vector comes with its first sense.
select w.sense as name, w.headword as place, w.form as word, s.id, s.pos, s.gloss
from lexicon.wordform w
join lexicon.sense s on s.number = w.sense
where w.sense = any ((select $2::text::bigint[])::bigint[]) and w.step = 0 and (w.key ~ all ($5::text[]) or w.form ~ $7::text)
    and ($4::text is null or lower(s.pos) = lower($4::text))
union all
select ~v.position, 0, coalesce(entry.form, v.word), entry.id, entry.pos, entry.gloss
from lexicon.word_vector v
left join lateral (
    select w.form, s.id, s.pos, s.gloss
    from lexicon.wordform w
    join lexicon.sense s on s.number = w.sense
    join lexicon.headword h on h.sense = w.sense and h.position = w.headword
    where w.key = v.key and w.dictionary = $3::integer and w.step = 0 and (w.key <> '' or w.form = v.word)
        and ($4::text is null or lower(s.pos) = lower($4::text))
    order by w.form <> v.word, h.frequency desc nulls last, h.sense_order, s.position
    limit 1
) entry on true
where v.space = $1::integer and v.position = any (array(select ~name from unnest($2::text::bigint[]) name))
    and (v.key ~ all ($5::text[]) or v.word ~ $7::text) and (entry.id is not null or $6::boolean and $4::text is null);

-- name: sample_vectors
select lexicon.packed(embedding) as embedding
from (
    select sense as name, embedding from lexicon.sense_vector where space = $1::integer and not is_zero
    union all
    select position, embedding from lexicon.word_vector where space = $1::integer and not is_zero
) vectors
order by hashint8(name)
limit $2::integer;

-- name: index_space
select lexicon._index_space($1::integer, $2::text, $3::integer);

-- name: unindex_spaces
select true from lexicon._unindex_spaces();

-- name: amend_space
update lexicon.space set settings = settings || $2::text::jsonb where number = $1::integer;
