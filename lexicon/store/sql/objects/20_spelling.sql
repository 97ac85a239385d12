-- Keys and spellings, as in text/spelling.py. `store/rules.py` gives the value of each name after a colon.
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
    if text collate "C" ~ '^[a-z0-9]*$' then
        return text;
    end if;
    text := regexp_replace(lexicon._translated(text, lexicon._key_characters()) collate "C", lexicon._homograph_number(), '', 'g');
    return btrim(regexp_replace(text collate "C", '[ '']{2,}', ' ', 'g'), ' ''');
end $$;
comment on function lexicon.normalized(text, text) is
    'The key by which a text is matched: its words in lower case, without optional marks. It is the same in every language.';

create or replace function lexicon._letters(written text) returns text[]
language plpgsql immutable strict parallel safe as $$
declare
    letters text[] := '{""}';
    last integer := 1;
    letter text;
    key text collate "C";
begin
    foreach letter in array string_to_array(lexicon._translated(written, lexicon._plain_characters()), null) loop
        key := coalesce(lexicon._key_characters() ->> letter, letter);
        if key in ('', ' ', '''') then
            letters[last] := letters[last] || letter;
        elsif key between '0' and '9' then
            letters[last] := letters[last] || key;
        else
            last := last + length(key);
            letters[last] := letter;
        end if;
    end loop;
    return letters;
end $$;
comment on function lexicon._letters(text) is 'Internal: what is written before a key, and at each of its letters.';

create or replace function lexicon._count_absent(ours text, theirs text) returns integer
language plpgsql immutable strict parallel safe as $$
declare
    absent integer := 0;
begin
    ours := translate(ours, theirs, '');
    while ours <> '' loop
        ours := translate(ours, left(ours, 1), '');
        absent := absent + 1;
    end loop;
    return absent;
end $$;
comment on function lexicon._count_absent(text, text) is 'Internal: how many distinct characters only the first text has.';

create or replace function lexicon._distance(typed text, written text, skip integer) returns integer[]
language plpgsql immutable strict parallel safe as $$
declare
    typed_letters text[];
    written_letters text[];
    ours text collate "C";
    theirs text collate "C";
    only_ours integer;
    only_theirs integer;
    total integer[] := '{0,0,0}';
begin
    if skip = 0 and typed = written collate "C" then
        return total;
    end if;
    typed_letters := lexicon._letters(typed);
    written_letters := lexicon._letters(written);
    if skip > 0 then
        typed_letters := array[''] || typed_letters[skip + 2:];
    end if;
    for place in 1 .. greatest(cardinality(typed_letters), cardinality(written_letters)) loop
        ours := coalesce(typed_letters[place], '');
        theirs := coalesce(written_letters[place], '');
        continue when ours = theirs;
        only_ours := lexicon._count_absent(ours, theirs);
        only_theirs := lexicon._count_absent(theirs, ours);
        total := array[total[1] + least(only_ours, only_theirs, 1), total[2] + only_ours, total[3] + only_theirs];
    end loop;
    return total;
end $$;
comment on function lexicon._distance(text, text, integer) is
    'Internal: the conflicting, missing and extra marks between two spellings of one key.';
