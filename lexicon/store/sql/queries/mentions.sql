-- name: examples_to_learn_from
-- At most $2 examples of a sense, of at most $3 characters. Of more than $4, every sense's first come first.
select e.sense, e.example
from lexicon.sense s
join lexicon.example e on e.sense = s.number
where s.dictionary = $1::integer and e.position < $2::integer and length(e.example) <= $3::integer
order by e.position, s.digest, s.position
limit $4::integer;
