-- name: start_histories
-- For dictionaries that come from a version, or a backup, without history.
insert into lexicon.change (dictionary, number, kind, at, author, summary, added, changed, removed, token, before)
select number, 1, 'start', now(), session_user, 'History starts here', senses, 0, 0, gen_random_uuid(), '{}'
from lexicon.dictionary d
where not exists (select from lexicon.change where dictionary = d.number);

-- name: last_change
-- A restore to another server repeats the ids of transactions, but not their times as well.
select c.number, c.kind, c.author, c.message, c.base, c.transaction, d.identity::text, c.token::text,
    pg_current_xact_id_if_assigned()::text || ' ' || extract(epoch from now()) as present, current_user::text as caller
from lexicon.dictionary d
left join lateral (select * from lexicon.change where dictionary = d.number order by number desc limit 1) c on true
where d.number = $1::integer;

-- name: one_change
select number, kind, added + changed + removed as size, base, before::text, moves,
    not exists (select from lexicon.change where dictionary = c.dictionary and number < c.number) as is_first
from lexicon.change c
where dictionary = $1::integer and number = $2::bigint;

-- name: change_token
select token::text from lexicon.change where dictionary = $1::integer and number = $2::bigint;

-- name: change_range
select min(number) as first, max(number) as last from lexicon.change where dictionary = $1::integer;

-- name: moves_since
select moves from lexicon.change
where dictionary = $1::integer and number > $2::integer and moves is not null
order by number desc;

-- name: returns_and_reverts
select number, author, (before -> 'export')::text as export, (before ->> 'reverts')::integer as reverts
from lexicon.change
where dictionary = $1::integer and number > $2::integer
    and ((before #>> '{export,at}')::integer = $2::integer or before -> 'reverts' is not null)
order by number desc;

-- name: log
select change, to_json(at) #>> '{}' as at, author, message, added, changed, removed
from lexicon.history
where dictionary = $1::text
order by change desc
limit $2::bigint;

-- name: sense_log
select change, to_json(at) #>> '{}' as at, author, message,
    (action = 'added')::integer as added, (action = 'changed')::integer as changed, (action = 'removed')::integer as removed
from lexicon.sense_history
where dictionary = $1::text and id = $3::text
order by change desc
limit $2::bigint;

-- name: record_change
-- The edits of one transaction add up in one row.
insert into lexicon.change as c (
    dictionary, number, kind, at, author, message, summary, added, changed, removed, base, before, moves, token, transaction
)
values (
    $1::integer, $2::integer, $3::text,
    greatest(now(), (select at from lexicon.change where dictionary = $1::integer and number = $2::integer - 1)),
    $4::text, $5::text, $6::text, $7::bigint, $8::bigint, $9::bigint, $10::integer, $11::text::jsonb, $12::bytea,
    gen_random_uuid(), $13::text
)
on conflict (dictionary, number) do update
set added = c.added + excluded.added, changed = c.changed + excluded.changed, removed = c.removed + excluded.removed,
    message = coalesce(c.message, excluded.message), token = excluded.token,
    summary = case c.summary when excluded.summary then c.summary else 'Make several edits' end;

-- name: plan_afresh
-- A plan that was kept from when history was small would scan all of it for each sense of a large change.
select set_config('plan_cache_mode', 'force_custom_plan', true);

-- name: held_senses
select given.id,
    coalesce(s.number, (select max(sense_number) from lexicon.past_sense where dictionary = $1::integer and id = given.id)) as number,
    s.position, s.digest, b.patch::text, b.digest as arrival
from unnest($2::text[]) as given (id)
left join lateral (select * from lexicon.sense where dictionary = $1::integer and id = given.id offset 0) s on true
left join lateral (select * from lexicon.base_sense where dictionary = $1::integer and id = given.id offset 0) b on true;

-- name: base_digests
select id, digest, patch <> $2::text::jsonb as is_there from lexicon.base_sense where dictionary = $1::integer;

-- name: digests_at_change
select distinct on (id) id, digest, digest is not null as is_there
from lexicon.past_sense
where dictionary = $1::integer and change > $2::integer
order by id, change;

-- name: steps_since
-- Here and below, + 0 keeps the planner off the index of changes, whose statistics never know the newest one.
select p.id, p.change, p.action, p.sense_number, p.position, p.digest, p.patch::text, p.base::text
from unnest($3::text[]) as given (id)
cross join lateral (
    select * from lexicon.past_sense where id = given.id and dictionary = $1::integer and change + 0 >= $2::integer offset 0
) p
order by p.change desc;

-- name: ids_in_change
select id from lexicon.past_sense where dictionary = $1::integer and change = $2::integer order by position, id;

-- name: ids_ever
select id from (
    select id, position from lexicon.sense where dictionary = $1::integer
    union all
    select id, position from lexicon.past_sense where dictionary = $1::integer
) known
group by id
order by min(position), id;

-- name: delete_steps
delete from lexicon.past_sense where dictionary = $1::integer and change + 0 = $2::integer and id = any ($3::text[]);

-- name: delete_bases
delete from lexicon.base_sense where dictionary = $1::integer and id = any ($2::text[]);

-- name: delete_history
with bases as (delete from lexicon.base_sense where dictionary = $1::integer)
delete from lexicon.past_sense where dictionary = $1::integer;

-- name: may_read_history
select has_table_privilege('lexicon.past_sense', 'select');

-- name: may_trim_history
select has_table_privilege('lexicon.change', 'delete');

-- name: trim_history
-- The newest of the changes that go stays as the start, for the exports that were written at it.
with steps as (delete from lexicon.past_sense where dictionary = $1::integer and change <= $2::integer),
changes as (delete from lexicon.change where dictionary = $1::integer and number < $2::integer)
update lexicon.change
set kind = 'start', author = coalesce($3::text, current_user), message = $4::text,
    summary = 'History was trimmed here', changed = 0, removed = 0, before = '{}', moves = null,
    added = (select senses from lexicon.dictionary where number = $1::integer) - (
        select coalesce(sum(added - removed), 0) from lexicon.change where dictionary = $1::integer and number > $2::integer
    )
where dictionary = $1::integer and number = $2::integer;

-- name: delete_dead_links
-- A link outlasts the removal of a sense for as long as history can bring that sense back.
with kept as (select number from lexicon.sense union all select sense_number from lexicon.past_sense where action = 'removed')
delete from lexicon.link l
where not exists (select from kept where number = l.sense) or not exists (select from kept where number = l.target);

-- name: savepoint
savepoint edit;

-- name: release_savepoint
release savepoint edit;

-- name: back_to_savepoint
rollback to savepoint edit;
