-- Keys and spellings, as in text/spelling.py and text/marks.py. `store/admin/rules.py`
-- gives the value of each name after a colon.
-- Text is compared in the collation "C", so the server's locale has no say.

create or replace function lexicon._key_characters() returns jsonb
    immutable parallel safe
    return :key_characters::jsonb;
comment on function lexicon._key_characters() is 'Internal: what each character puts in a key, unless that is itself.';

create or replace function lexicon._plain_characters() returns jsonb
    immutable parallel safe
    return :plain_characters::jsonb;
comment on function lexicon._plain_characters() is 'Internal: the characters that never tell two spellings apart.';

create or replace function lexicon._homograph_number() returns text
    immutable parallel safe
    return :homograph_number;
comment on function lexicon._homograph_number() is 'Internal: the regular expression of the digit that a key leaves out.';

create or replace function lexicon._translated(written text, characters jsonb) returns text
language plpgsql immutable strict parallel safe as $$
begin
    return array_to_string(array(
        select coalesce(characters ->> letter, letter) from string_to_table(normalize(written, nfkd), null) letter
    ), '');
end $$;
comment on function lexicon._translated(text, jsonb) is 'Internal: a text, decomposed, with some characters replaced.';

create or replace function lexicon.normalized(text text, language text default null) returns text
language plpgsql immutable parallel safe as $$
begin
    if text collate "C" ~ '^[A-Za-z0-9]+( [A-Za-z0-9]+)*$' then
        return lower(text collate "C");
    end if;
    text := regexp_replace(lexicon._translated(text, lexicon._key_characters()) collate "C", lexicon._homograph_number(), '', 'g');
    return btrim(regexp_replace(text collate "C", '[ '']{2,}', ' ', 'g'), ' ''');
end $$;
comment on function lexicon.normalized(text, text) is
    'The key by which a text is matched: its words in lower case, without optional marks. It is the same in every language.';

create or replace function lexicon._marks() returns jsonb
    immutable parallel safe
    return :marks::jsonb;
comment on function lexicon._marks() is 'Internal: the letters and the marks that each character adds, unless that is a bare letter.';

create or replace function lexicon._marked_letters(written text) returns bigint[]
language plpgsql immutable strict parallel safe as $$
declare
    letters bigint[] := '{0}';
    last integer := 1;
    letter text;
    added jsonb;
begin
    if written collate "C" ~ '^[a-z ]*$' then
        return array_fill(0::bigint, array[length(replace(written collate "C", ' ', '')) + 1]);
    end if;
    foreach letter in array string_to_array(normalize(written, nfkd), null) loop
        added := coalesce(lexicon._marks() -> letter, '[1, 0]');
        for _ in 1 .. (added -> 0)::integer loop
            last := last + 1;
            letters[last] := 0;
        end loop;
        letters[last] := letters[last] | (added -> 1)::bigint;
    end loop;
    if letters[1] & :mark_dot <> 0 then
        letters[1] := letters[1] | :mark_leading_dot;
    end if;
    return letters;
end $$;
comment on function lexicon._marked_letters(text) is 'Internal: the marks before a text''s first letter, and on each letter, as bits.';

create or replace function lexicon._disagreement(typed bigint[], before bigint[], stem bigint[], after bigint[])
returns integer language plpgsql immutable strict parallel safe as $$
declare
    written bigint[] := before || stem[2:] || after[2:];
    first integer := cardinality(before) + 1;
    last integer := cardinality(before) + cardinality(stem) - 1;
    missing bigint;
    extra bigint;
    only_typed bigint := 0;
    only_written bigint := 0;
    cost integer := 0;
begin
    written[first - 1] := written[first - 1] | stem[1];
    written[last] := written[last] | after[1];
    for place in 1 .. least(cardinality(typed), cardinality(written)) loop
        continue when typed[place] = written[place];
        missing := typed[place] & ~written[place];
        extra := written[place] & ~typed[place];
        if place = first then
            missing := missing & ~:mark_shadda::bigint;
        end if;
        if place in (1, cardinality(typed)) then
            missing := missing & ~:mark_break::bigint;
        end if;
        if missing & :mark_vowels <> 0 then
            cost := cost + case when place <> last and extra & :mark_vowels <> 0 then :cost_conflict else :cost_unwritten end;
        end if;
        only_typed := only_typed | missing;
        only_written := only_written | extra;
    end loop;
    if only_typed | only_written = 0 then
        return cost;
    end if;
    return cost + (
        select sum(
            (weight -> 1)::integer * (only_typed & (weight -> 0)::bigint <> 0)::integer
            + (weight -> 2)::integer * (only_written & (weight -> 0)::bigint <> 0)::integer
        )
        from jsonb_array_elements(:weights::jsonb) weight
    );
end $$;
comment on function lexicon._disagreement(bigint[], bigint[], bigint[], bigint[]) is
    'Internal: the cost of taking a typed word for a stem between two affixes.';
