-- Long lists arrive as array literals, which are several times quicker to write than adapted arrays.

-- name: hits
-- The wordforms that have one of some keys, or one of some openings. One that has both comes twice. $4 may
-- limit the cost of the former. The subselects keep the planner from weighing each item of the lists, which takes
-- longer than fetching them.
select key, step, form, via, sense, headword, sense as vector, kinds, cost
from lexicon.wordform
where key = any ((select $2::text::text[])::text[]) and dictionary = $1::integer and kinds <> 0
    and ($4::integer is null or cost < $4::integer)
union all
select key, step, form, via, sense, headword, sense as vector, kinds, cost
from lexicon.wordform
where opening = any ((select $3::text::text[])::text[]) and dictionary = $1::integer;

-- name: described_hits
-- The rows of `hits` for some keys, each followed by its row of `senses`. Nothing comes back unless $2 is the
-- dictionary's revision, and then a row of nulls stands for no hits.
select found.*
from lexicon.dictionary d
left join (
    select w.key, w.step, w.form, w.via, w.sense, w.headword, w.sense as vector, w.kinds, w.cost,
        s.id, h.word, s.pos, s.gloss,
        -coalesce(h.frequency, 0) as rarity, coalesce(h.sense_order, 0) as rank, s.position as place
    from lexicon.wordform w
    join lexicon.headword h on h.sense = w.sense and h.position = w.headword
    join lexicon.sense s on s.number = w.sense
    where w.key = any ((select $3::text::text[])::text[]) and w.dictionary = $1::integer and w.kinds <> 0
) found on true
where d.number = $1::integer and d.revision = $2::text::uuid;

-- name: can_hold_forms
-- `textsend`, which is the quickest way from text to bytes, writes the client's encoding.
select coalesce(sum(octet_length(gloss)), 0) <= $2::bigint and pg_client_encoding() = 'UTF8'
from lexicon.sense
where dictionary = $1::integer;

-- name: all_wordforms
-- This and the next have all that `described_hits` reads: the numbers of each row, and its texts.
select
    coalesce(string_agg(
        int8send(sense) || int4send(headword) || int4send(kinds) || int2send(cost) || int2send(step), ''
    ), '') as numbers,
    coalesce(string_agg(textsend(key) || '\x00' || textsend(form) || '\x00' || textsend(via) || '\x00', ''), '') as texts
from lexicon.wordform
where dictionary = $1::integer and kinds <> 0;

-- name: all_headwords
select
    coalesce(string_agg(
        int8send(h.sense) || int4send(h.position) || float8send(-coalesce(h.frequency, 0))
            || int4send(coalesce(h.sense_order, 0)) || int8send(s.position) || boolsend(s.pos is not null),
        ''
    ), '') as numbers,
    coalesce(string_agg(
        textsend(s.id) || '\x00' || textsend(h.word) || '\x00' || textsend(coalesce(s.pos, '')) || '\x00'
            || textsend(s.gloss) || '\x00',
        ''
    ), '') as texts
from lexicon.headword h
join lexicon.sense s on s.number = h.sense
where s.dictionary = $1::integer;

-- name: senses_of_root
-- A row for each sense with a headword whose root has one of some keys. The headwords come in the source's order.
select id, word, pos, gloss, case when is_derived then 'derived root' else 'root' end as via
from (
    select distinct on (s.number) s.id, h.word, s.pos, s.gloss, s.position, w.position is null as is_derived
    from lexicon.wordform w
    join lexicon.headword h on h.sense = w.sense and h.position = w.headword
    join lexicon.sense s on s.number = w.sense
    where w.key = any ($2::text[]) and w.dictionary = $1::integer and w.via = 'root'
        and (w.position is not null or w.kinds = 0)  -- as in the view `roots`
    order by s.number, w.position is null, w.headword
) found
order by min(position) over (partition by word), position;

-- name: word_hits
-- The words with vectors of their own that have one of some keys.
select key, word, position
from lexicon.word_vector
where key = any ((select $2::text::text[])::text[]) and space = $1::integer and not is_zero;

-- name: senses
-- A row for each headword of the senses given.
select h.sense, h.position, s.id, h.word, s.pos, s.gloss,
    -coalesce(h.frequency, 0) as rarity, coalesce(h.sense_order, 0) as rank, s.position as place
from lexicon.headword h
join lexicon.sense s on s.number = h.sense
where h.sense = any ($1::text::bigint[]) and s.number = any ($1::text::bigint[]);

-- name: count_stored
-- How many of some pairs of headword and gloss the dictionary holds, and how many of their headwords, whose keys
-- are $4. Case and a closing stop do not count. In a pair, an empty word on either side matches any.
with given as (
    select place, lower(word) as word, lower(btrim(gloss, ' .')) as gloss
    from unnest($2::text[], $3::text[]) with ordinality as given (word, gloss, place)
),
alike as materialized (
    select g.place, g.word, s.number
    from lexicon.sense s
    join given g on g.gloss = lower(btrim(s.gloss collate "default", ' .'))
    where s.dictionary = $1::integer
)
select
    (select count(distinct a.place) from alike a
        join lexicon.headword h on h.sense = a.number
        where a.word = '' or lower(h.word collate "default") in ('', a.word)),
    (select count(*) from given
        where word <> '' and word in (
            select lower(form collate "default") from lexicon.wordform
            where key = any ($4::text::text[]) and dictionary = $1::integer and step = 0
        ));

-- name: packed_wordforms
-- The stored copy if it is up to date, or else a new one.
select coalesce(
    (select packed from lexicon.wordform_pack p where p.dictionary = d.number and p.changes = d.changes),
    lexicon._packed_wordforms(d.number)
) as packed
from lexicon.dictionary d
where number = $1::integer;

-- name: pack_wordforms
insert into lexicon.wordform_pack
select number, changes, lexicon._packed_wordforms(number) from lexicon.dictionary where number = $1::integer
on conflict (dictionary) do update set changes = excluded.changes, packed = excluded.packed;

-- name: senses_without_direction
select number from lexicon.sense s
where dictionary = $1::integer
    and not exists (select from lexicon.sense_vector where sense = s.number and space = $2::integer and not is_zero);

-- name: rekey_words
update lexicon.word_vector v set key = given.key
from unnest($2::bigint[], $3::text[]) as given (position, key)
where v.space = $1::integer and v.position = given.position and v.key <> given.key;
