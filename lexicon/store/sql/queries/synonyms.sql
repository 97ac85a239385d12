-- name: listed_synonyms
-- The synonyms that the source lists for some senses, beside their headwords.
select s.id, w.form
from lexicon.sense s
join lexicon.wordform w on w.sense = s.number
where s.dictionary = $1::integer and s.id = any ($2::text[]) and w.via = 'synonym' and w.position is not null
order by w.position;
