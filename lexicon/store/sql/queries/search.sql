-- name: searchable_digests
-- The number and the start of the digest of each sense, sixteen bytes to a sense.
select coalesce(string_agg(int8send(number) || substr(digest, 1, 8), ''), '') as packed
from lexicon.sense
where dictionary = $1::integer;

-- name: senses_changed_since
-- A change gets a new token whenever it grows, so one with the same token has been neither continued nor rolled back.
select (
        select array(select distinct sense from lexicon._changed_senses where dictionary = $1::integer and change > $2::integer)
        from lexicon.change where dictionary = $1::integer and number = $2::integer and token::text = $3::text
    ) as senses,
    number || ' ' || token as mark
from lexicon.change where dictionary = $1::integer order by number desc limit 1;

-- name: searchable_senses
select number, substr(digest, 1, 8) as digest, pos, left(gloss, $2::integer) as gloss
from lexicon.sense
where number = any ((select $1::text::bigint[])::bigint[])
order by position;

-- name: searchable_headwords
select sense, word, position, coalesce(frequency, 0) as frequency, coalesce(sense_order, 0) as sense_order
from lexicon.headword
where sense = any ((select $1::text::bigint[])::bigint[]) and word <> ''
order by sense, position;

-- name: searchable_aliases
-- The other names that the source gives, as against forms of the headword.
select sense, array_agg(form::text order by position) as aliases
from lexicon.wordform
where sense = any ((select $1::text::bigint[])::bigint[]) and position is not null and via in ('synonym', 'abbreviation')
group by sense;

-- name: parts_of_speech
select distinct pos from lexicon.sense where dictionary = $1::integer and pos is not null order by pos;

-- name: searchable_examples
select sense, left(string_agg(left(example, $2::integer), ' ' order by position), $2::integer) as examples
from lexicon.example
where sense = any ((select $1::text::bigint[])::bigint[])
group by sense;

-- name: searchable_relations
select r.sense, (select number from lexicon.sense where dictionary = $2::integer and id = r.target) as target
from lexicon.relation r
where r.sense = any ((select $1::text::bigint[])::bigint[]) and r.kind <> 'antonym'
order by r.sense, r.position;

-- name: headword_keys
select sense, headword, key from lexicon.wordform
where sense = any ((select $1::text::bigint[])::bigint[]) and step = 0;

-- name: glosses_for_detection
select left(gloss, 500) as gloss from lexicon.sense where dictionary = $1::integer order by digest limit 300;

-- name: senses_without_vector
select number from lexicon.sense s
where dictionary = $1::integer
    and not exists (select from lexicon.sense_vector where sense = s.number and space = $2::integer)
order by position;

-- name: senses_with_vector
select sense from lexicon.sense_vector
where sense = any ((select $2::text::bigint[])::bigint[]) and space = $1::integer;

-- name: key_lines
-- The keys of the headwords and of the source's other names for them, up to a length, a line each.
select coalesce(string_agg(key || e'\n', ''), '') as lines from lexicon.wordform
where dictionary = $1::integer and length(key) between 1 and $2::integer
    and (step = 0 or position is not null and via in ('synonym', 'abbreviation'));

-- name: words_of_keys
select w.key, w.form, sum(coalesce(h.frequency, 0)) as frequency, count(*) as senses
from lexicon.wordform w
join lexicon.headword h on h.sense = w.sense and h.position = w.headword
where w.key = any ((select $2::text::text[])::text[]) and w.dictionary = $1::integer
    and (w.step = 0 or w.position is not null and w.via in ('synonym', 'abbreviation'))
group by w.key, w.form;
