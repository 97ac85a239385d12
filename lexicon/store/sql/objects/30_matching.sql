-- From written words to headwords, as in text/language.py, text/matching.py and store/query.py.
-- The public functions keep one plan for each query: planning it again would take longer than running it.

create or replace function lexicon._languages() returns jsonb
    immutable parallel safe
    return :languages::jsonb;
comment on function lexicon._languages() is 'Internal: the stop words and affixes of each language.';

create or replace function lexicon._token() returns text
    immutable parallel safe
    return :token;
comment on function lexicon._token() is 'Internal: the regular expression of a token.';

create or replace function lexicon._phrase_break() returns text
    immutable parallel safe
    return :phrase_break;
comment on function lexicon._phrase_break() is 'Internal: what a phrase spans only if its headword does.';

create or replace function lexicon._dictionary(wanted text, out number integer, out language text, out rules jsonb)
language plpgsql stable strict parallel safe as $$
declare
    stored lexicon.dictionary;
begin
    select * into stored from lexicon.dictionary d where d.name = wanted collate "default";
    if not found then
        raise undefined_object using message = format(
            'The database has no dictionary %L. The view lexicon.dictionaries lists them.', wanted
        );
    elsif stored.rules <> :rules_version then
        raise object_not_in_prerequisite_state using message = format(
            'The dictionary %L was indexed by another version of Lexicon. Run `lexicon db upgrade`.', wanted
        );
    end if;
    number := stored.number;
    language := stored.language;
    rules := coalesce(lexicon._languages() -> stored.language, lexicon._languages() -> '');
end $$;
comment on function lexicon._dictionary(text) is 'Internal: a dictionary''s number, its language, and that language''s rules.';

create or replace function lexicon._stems(key text, rules jsonb)
returns table (stem text, skip integer, keeps_end boolean, via text, place integer[])
language sql immutable parallel safe as $$
    with sizes as (select generate_series(0, (rules -> 'longest_affix')::integer) as size),
    prefixes as materialized (
        select size, jsonb_array_elements(rules #> array['prefixes', left(key, size)]) as affix from sizes
    ),
    suffixes as materialized (
        select size, jsonb_array_elements(rules #> array['suffixes', right(key, size)]) as affix from sizes
    )
    select left(right(key, length(key) - p.size), length(key) - p.size - s.size) || (s.affix ->> 'replacement'),
        p.size, s.size = 0, coalesce(nullif(p.affix ->> 'via', ''), s.affix ->> 'via'),
        array[
            (p.affix -> 'cost')::integer + (s.affix -> 'cost')::integer,
            p.size, (p.affix -> 'place')::integer, (s.affix -> 'place')::integer
        ]
    from prefixes p, suffixes s
    where p.size + s.size between 1
        and length(key) - greatest((p.affix -> 'shortest')::integer, (s.affix -> 'shortest')::integer)
$$;
comment on function lexicon._stems(text, jsonb) is
    'Internal: each way to read a key as a stem with affixes. Lower places are tried first.';

create or replace function lexicon._find(
    number integer, typed_key text, rules jsonb, out stem text, out skip integer, out via text
) language plpgsql stable strict parallel safe as $$
begin
    if exists (select from lexicon.wordform where key = typed_key collate "C" and dictionary = number) then
        stem := typed_key;
        skip := 0;
        via := '';
    else
        select s.stem, s.skip, s.via into stem, skip, via
        from lexicon._stems(typed_key, rules) s,
        lateral (select min(step) as step from lexicon.wordform where key = s.stem collate "C" and dictionary = number) met
        where step is not null
        order by step > :form_step, s.place
        limit 1;
    end if;
end $$;
comment on function lexicon._find(integer, text, jsonb) is
    'Internal: the stored key that a key leads to, whole or without affixes.';

create or replace function lexicon._senses(
    number integer, typed text, stem text, skip integer, cut text, steps integer, needs_break boolean
) returns table (sense bigint, id text, word text, pos text, gloss text, via text, form text, place bigint)
language sql stable parallel safe as $$
    with hits as materialized (
        select * from (
            select w.*, min(step) over () as first
            from lexicon.wordform w
            where key = stem collate "C" and dictionary = number and (not needs_break or form ~ lexicon._phrase_break())
        ) fetched
        where step <= greatest(first, steps)
    ),
    forms as materialized (select form, lexicon._distance(typed, form, skip) as distance from hits group by form)
    select w.sense, s.id, h.word, s.pos, s.gloss,
        case
            when cut <> '' and w.step <= :form_step then cut
            when w.via <> '' then w.via
            when distance = '{0,0,0}' then 'exact'
            else 'spelling'
        end,
        form,
        row_number() over (
            order by w.step, distance, coalesce(h.sense_order, 0), s.position, w.headword, form, w.via collate "C"
        )
    from hits w
    join forms using (form)
    -- The offsets hold the plan to the indexes, even if it was made while the tables were small.
    cross join lateral (select * from lexicon.headword where sense = w.sense and position = w.headword offset 0) h
    cross join lateral (select * from lexicon.sense where sense.number = w.sense offset 0) s
$$;
comment on function lexicon._senses(integer, text, text, integer, text, integer, boolean) is
    'Internal: the senses of a stored key, placed by step, by closeness of spelling, and in the source''s order.';

-- PL/pgSQL does not let an argument share its name with a column of the result, so `lookup` is a wrapper.
create or replace function lexicon._lookup(dictionary text, typed text)
returns table (id text, word text, pos text, gloss text, via text)
language plpgsql stable strict parallel safe rows 5 set plan_cache_mode = force_generic_plan set jit = off as $$
declare
    source record := lexicon._dictionary(dictionary);
    typed_key text collate "C" := lexicon.normalized(typed);
    met record;
begin
    if typed_key ~ :arabic_letter and source.language <> all (:others_in_arabic_script) then
        source.rules := lexicon._languages() -> 'ar';  -- a dictionary of any language may have Arabic lemmas
    end if;
    met := lexicon._find(source.number, typed_key, source.rules);
    return query
    select s.id, s.word, s.pos, s.gloss, s.via
    from (
        select distinct on (sense) *
        from lexicon._senses(source.number, typed, met.stem, met.skip, met.via, :form_step, false)
        -- All words without letters, such as & and %, share the empty key.
        where met.stem <> '' or lexicon._translated(form, lexicon._plain_characters())
            = lexicon._translated(typed, lexicon._plain_characters()) collate "C"
        order by sense, place
    ) s
    order by place;
end $$;
comment on function lexicon._lookup(text, text) is 'Internal: the body of lookup.';

create or replace function lexicon.lookup(dictionary text, word text)
returns table (id text, word text, pos text, gloss text, via text)
language sql stable parallel safe as $$
    select * from lexicon._lookup($1, $2)
$$;
comment on function lexicon.lookup(text, text) is
    'The senses of a word or phrase, however it is spelled or inflected; the closest spelling first.';

create or replace function lexicon._headword(
    number integer, typed text, stem text, skip integer, cut text, out word text, out via text
) language plpgsql stable parallel safe as $$
begin
    if stem is null then
        return;
    elsif typed = stem collate "C" and exists (
        select from lexicon.wordform
        where key = stem collate "C" and dictionary = number and step = 0 and form = typed collate "C"
    ) then
        word := typed;
        via := 'exact';
    else
        select s.word, s.via into word, via
        from lexicon._senses(number, typed, stem, skip, cut, 0, typed collate "C" ~ lexicon._phrase_break()) s
        order by not (typed = stem collate "C" and form = typed collate "C"), place
        limit 1;
    end if;
end $$;
comment on function lexicon._headword(integer, text, text, integer, text) is
    'Internal: the first headword of a stored key, and how it was reached.';

create or replace function lexicon._phrases(number integer, keys text[], rules jsonb)
returns table (start integer, stop integer, stem text, skip integer, via text)
language sql stable parallel safe as $$
    with openings as materialized (
        select place, coalesce(right(keys[place], nullif((rules -> 'tail')::integer, 0)), keys[place])
            || ' ' || keys[place + 1] collate "C" as opening
        from generate_series(1, cardinality(keys) - 1) place
    ),
    stored as materialized (
        select distinct opening, key, string_to_array(key, ' ') as parts
        from lexicon.wordform
        where opening = any (array(select opening from openings)) and dictionary = number
    ),
    ranges as materialized (
        select distinct place as start, place + cardinality(parts) - 1 as stop
        from openings join stored using (opening)
        where place + cardinality(parts) - 1 <= cardinality(keys) and not rules -> 'stop_words' ?& parts
    )
    select start, stop, stem, skip, via
    from ranges,
    lateral (
        select 0 as skip, '' as via, '{}'::integer[] as place
        union all
        select skip, via, place from lexicon._stems(keys[start], rules)
        where keeps_end and (rules -> 'tail')::integer > 0
    ) cut,
    substr(array_to_string(keys[start:stop], ' '), skip + 1) stem
    where stem collate "C" in (select key from stored)
    order by start - stop, start, cut.place
$$;
comment on function lexicon._phrases(integer, text[], jsonb) is
    'Internal: the runs of keys that are stored phrases, longest first. The first key may carry a prefix.';

create or replace function lexicon.gloss_words(dictionary text, gloss text)
returns table ("position" integer, token text, word text, via text, is_stop boolean)
language plpgsql stable strict parallel safe rows 10 set plan_cache_mode = force_generic_plan set jit = off as $$
declare
    source record := lexicon._dictionary(dictionary);
    tokens text[] := array(select (regexp_matches(gloss collate "C", lexicon._token(), 'g'))[1]);
    gaps text[];
    keys text[] := '{}';
    origins integer[] := '{}';  -- the token of each key: stray marks have no key
    taken boolean[] := '{}';
    phrases text[] := '{}';
    words text[] := '{}';
    vias text[] := '{}';
    key text;
    met record;
    chosen record;
begin
    for place in 1 .. cardinality(tokens) loop
        key := lexicon.normalized(tokens[place]);
        continue when key = '';
        keys := array_append(keys, key);
        origins := array_append(origins, place);
    end loop;

    for met in select * from lexicon._phrases(source.number, keys, source.rules) loop
        continue when true = any (taken[met.start:met.stop]);
        gaps := coalesce(gaps, regexp_split_to_array(gloss collate "C", lexicon._token()));
        token := tokens[origins[met.start]];
        for place in origins[met.start] + 1 .. origins[met.stop] loop
            token := token || gaps[place] || tokens[place];
        end loop;
        chosen := lexicon._headword(source.number, token, met.stem, met.skip, met.via);
        continue when chosen.word is null;
        phrases[met.start] := token;
        words[met.start] := chosen.word;
        vias[met.start] := chosen.via;
        for place in met.start .. met.stop loop
            taken[place] := true;
        end loop;
    end loop;

    "position" := 0;
    for place in 1 .. cardinality(keys) loop
        if taken[place] then
            continue when phrases[place] is null;
            token := phrases[place];
            word := words[place];
            via := vias[place];
        elsif source.rules #> array['stop_words', keys[place]] is not null then
            token := tokens[origins[place]];
            word := null;
            if token collate "C" ~ '^[A-Z]{2,}$' and gloss collate "C" ~ '[a-z]' then  -- an acronym, such as IT
                select s.word, s.via into word, via
                from lexicon._senses(source.number, token, keys[place], 0, '', 0, false) s
                where s.form = token collate "C"
                order by s.place
                limit 1;
            end if;
            via := case when word is null then 'stop' else via end;
        else
            token := tokens[origins[place]];
            met := lexicon._find(source.number, keys[place], source.rules);
            chosen := lexicon._headword(source.number, token, met.stem, met.skip, met.via);
            word := chosen.word;
            via := chosen.via;
        end if;
        "position" := "position" + 1;
        is_stop := word is null and via is not null;
        return next;
    end loop;
end $$;
comment on function lexicon.gloss_words(text, text) is
    'The words and phrases of a gloss, each with its first headword. The word is null for a stop word or an unknown one.';
