-- The history of each dictionary. These views hold no text of a sense, so readers may see them.

create or replace view lexicon.history as
select d.name as dictionary, c.number as change, c.at, c.author, coalesce(c.message, c.summary) as message,
    c.added, c.changed, c.removed
from lexicon.change c
join lexicon.dictionary d on d.number = c.dictionary;
comment on view lexicon.history is 'Each change to a dictionary, with the numbers of senses that it added, changed and removed.';

-- A dictionary's first change has no row for each sense: it added those that no later change did.
create or replace view lexicon.sense_history as
select d.name as dictionary, step.id, c.number as change, c.at, c.author, coalesce(c.message, c.summary) as message, step.action
from lexicon.dictionary d
cross join lateral (
    select id, change, action from lexicon.past_sense where dictionary = d.number and action <> ''
    union all
    select id, null, 'added' from lexicon.sense s
    where dictionary = d.number and not exists (select from lexicon.past_sense where dictionary = d.number and id = s.id)
    union all
    select id, null, 'added' from lexicon.past_sense p
    where dictionary = d.number and digest is not null
        and not exists (select from lexicon.past_sense where dictionary = d.number and id = p.id and change + 0 < p.change)
) step
join lexicon.change c on c.dictionary = d.number
    and c.number = coalesce(step.change, (select min(number) from lexicon.change where dictionary = d.number));
comment on view lexicon.sense_history is 'The changes that added, changed or removed each sense.';

create or replace view lexicon.last_changes as
select d.name as dictionary, s.id, s.changed as at
from lexicon.sense s
join lexicon.dictionary d on d.number = s.dictionary;
comment on view lexicon.last_changes is 'When each sense was last written; null if that was before Lexicon kept history.';

create or replace view lexicon._changed_senses as
select distinct dictionary, change, sense_number as sense from lexicon.past_sense where action <> '';
comment on view lexicon._changed_senses is 'Private: what a search index, even a reader''s, has to catch up on.';
