-- The public views. Like every file in this folder it is applied again at each upgrade, in the order of the
-- names, with only pg_catalog on the search path. So every other name needs its schema, and pgvector's is written
-- between @ signs, as below.

create or replace function lexicon.packed(embedding @pgvector@.vector) returns bytea
    immutable strict parallel safe
    return @pgvector@.vector_send(embedding);
comment on function lexicon.packed is 'Internal: a vector in its binary form, wherever pgvector is installed.';

-- The offset keeps PostgreSQL from making a one-table view writable.
create or replace view lexicon.dictionaries as
select name, language, senses, source, license from lexicon.dictionary offset 0;
comment on view lexicon.dictionaries is 'One row for each dictionary.';

create or replace view lexicon.spaces as
select d.name as dictionary, s.name as space, s.dimensions, s.origin
from lexicon.space s
join lexicon.dictionary d on d.number = s.dictionary;
comment on view lexicon.spaces is 'The vector spaces of each dictionary, and where each came from.';

create or replace view lexicon.senses as
select d.name as dictionary, s.id, h.word, s.pos, s.gloss, s.extra
from lexicon.sense s
join lexicon.dictionary d on d.number = s.dictionary
join lexicon.headword h on h.sense = s.number;
comment on view lexicon.senses is
    'A row for each headword of each sense. The word is empty where a sense has none; extra holds the source''s other fields.';

-- PostgreSQL's own refusal would advise writing a trigger.
create or replace function lexicon._refuse_edit() returns trigger language plpgsql as $$
begin
    raise object_not_in_prerequisite_state using message = format(
        'You cannot %s rows of the view lexicon.senses. Use lexicon.add_sense, lexicon.edit_sense and lexicon.remove_sense.', lower(tg_op)
    );
end $$;
comment on function lexicon._refuse_edit() is 'Internal: says how senses are edited.';
create or replace trigger read_only instead of insert or update or delete on lexicon.senses
    for each row execute function lexicon._refuse_edit();

create or replace view lexicon.wordforms as
select distinct d.name as dictionary, h.word, w.key as normalized
from lexicon.wordform w
join lexicon.headword h on h.sense = w.sense and h.position = w.headword
join lexicon.dictionary d on d.number = w.dictionary
where w.step = 0;
comment on view lexicon.wordforms is 'Each headword once, as written and as it is matched.';

create or replace view lexicon.aliases as
select d.name as dictionary, w.form as alias, h.word, w.via, bool_and(w.position is null) as guessed
from lexicon.wordform w
join lexicon.headword h on h.sense = w.sense and h.position = w.headword
join lexicon.dictionary d on d.number = w.dictionary
where w.step > 0 and w.kinds & :whole <> 0
group by d.name, w.form, h.word, w.via
union all
select dictionary, normalized, word, 'spelling', true
from lexicon.wordforms
where normalized not in (word, '');
comment on view lexicon.aliases is
    'Other forms that lead to a headword: those that the source or an editor gave, and guesses, which only serve matching.';

-- A derived root is of no kind. A given one may have a second row, under a word's key, which only serves matching.
create or replace view lexicon.roots as
select d.name as dictionary, w.form as root, h.word, s.id, w.position is null as derived
from lexicon.wordform w
join lexicon.headword h on h.sense = w.sense and h.position = w.headword
join lexicon.sense s on s.number = w.sense
join lexicon.dictionary d on d.number = w.dictionary
where w.step > 0 and w.via = 'root' and (w.position is not null or w.kinds = 0);
comment on view lexicon.roots is 'The root of each headword of each sense: the source''s, or else one that Lexicon derived.';

create or replace view lexicon.vectors as
select d.name as dictionary, p.name as space, s.id, h.word, v.embedding
from lexicon.sense s
join lexicon.dictionary d on d.number = s.dictionary
join lexicon.headword h on h.sense = s.number
join lexicon.space p on p.dictionary = s.dictionary
join lexicon.sense_vector v on v.sense = s.number and v.space = p.number
union all
select d.name, p.name, null, v.word, v.embedding
from lexicon.word_vector v
join lexicon.space p on p.number = v.space
join lexicon.dictionary d on d.number = p.dictionary;
comment on view lexicon.vectors is
    'The vectors of each space, as imported: one for each row of senses, and those of words, whose id is null.';

create or replace view lexicon.examples as
select d.name as dictionary, s.id, e.example
from lexicon.example e
join lexicon.sense s on s.number = e.sense
join lexicon.dictionary d on d.number = s.dictionary;
comment on view lexicon.examples is 'Examples of the use of each sense.';

create or replace view lexicon.relations as
select d.name as dictionary, s.id, r.kind as relation, r.target
from lexicon.relation r
join lexicon.sense s on s.number = r.sense
join lexicon.dictionary d on d.number = s.dictionary;
comment on view lexicon.relations is 'Relations between the senses of one dictionary. The target is an id.';

create or replace view lexicon.links as
select d.name as dictionary, s.id, e.name as target_dictionary, t.id as target
from lexicon.link l
join lexicon.sense s on s.number = l.sense
join lexicon.dictionary d on d.number = s.dictionary
join lexicon.sense t on t.number = l.target
join lexicon.dictionary e on e.number = t.dictionary;
comment on view lexicon.links is 'Senses of two dictionaries that mean the same.';
