-- name: sense_notes
-- What a source says of some senses beside their glosses. A synonym that Lexicon derived has no position.
select s.id,
    array(select example from lexicon.example where sense = s.number order by position) as examples,
    array(select word from lexicon.headword where sense = s.number and word <> '' order by position)
        || array(
            select form from lexicon.wordform
            where sense = s.number and via = 'synonym' and position is not null
            order by position
        ) as synonyms,
    s.extra::text as extra, to_json(s.changed) #>> '{}' as changed
from lexicon.sense s
where s.dictionary = $1::integer and s.id = any ($2::text[]);

-- name: sense_columns
select id, extra::text as extra from lexicon.sense where dictionary = $1::integer and id = any ($2::text[]);

-- name: related_words
-- The headwords at the other end of the relations, of some kinds, that leave some senses or reach them.
select related.id, related.kind, related.is_inverse, h.word, related.other_id
from (
    select s.id, r.kind, false as is_inverse, r.position::bigint as place, t.number as other, t.id as other_id
    from lexicon.sense s
    join lexicon.relation r on r.sense = s.number
    join lexicon.sense t on t.dictionary = $1::integer and t.id = r.target
    where s.dictionary = $1::integer and s.id = any ($2::text[]) and r.kind = any ($3::text[])
    union all
    select r.target, r.kind, true, s.position, s.number, s.id
    from lexicon.relation r
    join lexicon.sense s on s.number = r.sense
    where r.target = any ($2::text[]) and r.kind = any ($3::text[]) and s.dictionary = $1::integer
) related
join lexicon.headword h on h.sense = related.other
where h.word <> ''
order by related.is_inverse, related.place, h.position;

-- name: senses_naming_synonym
-- The senses for which the source gives a word as a synonym.
select s.id
from lexicon.wordform w
join lexicon.sense s on s.number = w.sense
where w.key = $2::text and w.dictionary = $1::integer and w.via = 'synonym' and w.position is not null
order by s.position;

-- name: aliases_of_senses
-- The roots of some headwords, each in one of its senses, and their other forms that have the kind $4.
-- The source's own come first.
select w.form, h.word, w.via, bool_and(w.position is null) as guessed
from unnest($2::text[], $3::text[]) as given (id, word)
join lexicon.sense s on s.dictionary = $1::integer and s.id = given.id
join lexicon.headword h on h.sense = s.number and h.word = given.word
join lexicon.wordform w on w.sense = s.number and w.headword = h.position
where w.step > 0 and (w.kinds & $4::integer <> 0 or w.via = 'root')
group by w.form, h.word, w.via
order by min(w.step), min(w.position), length(w.form), w.form;

-- name: definitions_of_words
-- The senses of the headwords that have some keys, the commonest first.
select w.form, s.pos, s.gloss
from lexicon.wordform w
join lexicon.headword h on h.sense = w.sense and h.position = w.headword
join lexicon.sense s on s.number = w.sense
where w.key = any ((select $2::text::text[])::text[]) and w.dictionary = $1::integer and w.step = 0
order by h.frequency desc nulls last, h.sense_order, s.position;

-- name: inviting_glosses
-- Short glosses at random, of words in use where the source counts uses.
select gloss
from (
    select number, gloss, random() as lot
    from lexicon.sense
    where dictionary = $1::integer
    order by lot
    limit 200
) s
where gloss <> '' and length(gloss) <= 300
order by length(gloss) between 20 and 70 and strpos(gloss, ';') + strpos(gloss, '(') = 0 desc,
    exists (select from lexicon.headword where sense = s.number and frequency > 0) desc, lot
limit $2::integer;

-- name: sieved_headwords
-- Of part of speech $2, with a key that matches all of $3. The caller checks words with a symbol, which match $4.
select w.form, s.id, s.pos, s.gloss,
    ln(1 + sum(coalesce(h.frequency, 0)) over same) + ln(1 + count(*) over same) as score
from lexicon.wordform w
join lexicon.headword h on h.sense = w.sense and h.position = w.headword
join lexicon.sense s on s.number = w.sense
where w.dictionary = $1::integer and w.step = 0 and w.form <> '' and (w.key ~ all ($3::text[]) or w.form ~ $4::text)
    and ($2::text is null or lower(s.pos) = lower($2::text))
window same as (partition by w.key)
order by score desc, length(w.key), w.key, h.frequency desc nulls last, h.sense_order, s.position;

-- name: common_parts_of_speech
select min(pos) as pos from lexicon.sense
where dictionary = $1::integer and pos is not null
group by lower(pos)
order by count(*) desc, 1;

-- name: counted_uses
select coalesce(sum(h.frequency), 0) as uses
from lexicon.headword h
join lexicon.sense s on s.number = h.sense
where s.dictionary = $1::integer;

-- name: texts_with_word
select text
from (
    select form::text collate "default" as text from lexicon.wordform
    where dictionary = $1::integer and step = 0 and strpos(key, ' ') > 0
    union all
    select e.example from lexicon.example e join lexicon.sense s on s.number = e.sense where s.dictionary = $1::integer
    union all
    select gloss from lexicon.sense where dictionary = $1::integer
) texts
where strpos(lower(text), lower($2::text)) > 0
limit $3::integer;
