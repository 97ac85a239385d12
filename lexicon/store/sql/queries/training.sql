-- name: related_senses
-- For each sense that has relations, the senses of the same dictionary that they point to.
select s.number, array_agg(t.number order by r.position) as targets
from lexicon.sense s
join lexicon.relation r on r.sense = s.number
join lexicon.sense t on t.dictionary = s.dictionary and t.id = r.target
where s.dictionary = $1::integer
group by s.number;
