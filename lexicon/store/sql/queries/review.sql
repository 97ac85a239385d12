-- name: reviewed_senses
select id, pos, gloss,
    array(select word from lexicon.headword where sense = s.number and word <> '' order by position) as headwords
from lexicon.sense s
where dictionary = $1::integer
order by position;

-- name: reviewed_relations
select s.id, r.kind, r.target
from lexicon.sense s
join lexicon.relation r on r.sense = s.number
where s.dictionary = $1::integer
order by s.position, r.position;
