-- name: links
-- The linked senses of two dictionaries, whichever of them the links were imported into.
select s.number as source, t.number as target
from (select sense, target from lexicon.link union select target, sense from lexicon.link) l
join lexicon.sense s on s.number = l.sense and s.dictionary = $1::integer
join lexicon.sense t on t.number = l.target and t.dictionary = $2::integer
order by s.position, t.position;

-- name: link_ends
-- Those of some pairs of ids that are senses of the two dictionaries.
select s.number as sense, t.number as target
from unnest($3::text[], $4::text[]) as given (id, target)
join lexicon.sense s on s.dictionary = $1::integer and s.id = given.id
join lexicon.sense t on t.dictionary = $2::integer and t.id = given.target;

-- name: add_link_pairs
insert into lexicon.link select * from unnest($1::text::bigint[], $2::text::bigint[])
on conflict do nothing
returning sense, target;

-- name: delete_link_pairs
delete from lexicon.link
where (sense, target) in (select * from unnest($1::text::bigint[], $2::text::bigint[]))
returning sense, target;
