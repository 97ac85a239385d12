-- From written words to headwords, as in text/language.py, text/matching.py and text/glosses.py.
-- The public functions keep one plan for each query: planning it again would take longer than running it.

create or replace function lexicon._languages() returns jsonb
    immutable parallel safe
    return :languages::jsonb;
comment on function lexicon._languages() is 'Internal: the stop words and affixes of each language.';

create or replace function lexicon._token() returns text
    immutable parallel safe
    return :token;
comment on function lexicon._token() is 'Internal: the regular expression of a token.';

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

-- These two are loops, since starting a query takes longer than all that they do.
create or replace function lexicon._respelled(decomposed text, changes jsonb) returns text
language plpgsql immutable strict parallel safe as $$
begin
    for change in 0 .. jsonb_array_length(changes) - 1 loop
        decomposed := regexp_replace(decomposed collate "C", changes -> change ->> 0, changes -> change ->> 1, 'g');
    end loop;
    return decomposed;
end $$;
comment on function lexicon._respelled(text, jsonb) is 'Internal: a text after the changes of one respelling.';

create or replace function lexicon._cuts(typed text, rules jsonb)
returns table (
    spelling text, spelling_cost integer, stem text, is_whole boolean, kinds integer, cost integer, via text,
    prefix jsonb, suffix jsonb
) language plpgsql immutable strict parallel safe rows 2 as $$
declare
    decomposed text collate "C" := normalize(typed, nfkd);
    key text;
    prefixes jsonb;
    suffixes jsonb;
begin
    for place in -1 .. jsonb_array_length(rules -> 'respellings') - 1 loop
        if place < 0 then
            spelling := typed;
            spelling_cost := 0;
        else
            spelling := lexicon._respelled(decomposed, rules -> 'respellings' -> place -> 0);
            continue when spelling = decomposed;
            spelling_cost := rules -> 'respellings' -> place -> 1;
        end if;
        key := lexicon.normalized(spelling);
        for ending in 0 .. least(length(key), (rules -> 'longest_suffix')::integer) loop
            suffixes := coalesce(rules #> array['suffixes', right(key, ending)], '[]')
                || coalesce(rules #> array['suffixes', case when ending > 0 then repeat('*', ending) end], '[]');
            continue when suffixes = '[]';
            for start in 0 .. least(length(key) - ending, (rules -> 'longest_prefix')::integer) loop
                prefixes := rules #> array['prefixes', left(key, start)];
                for p in 0 .. coalesce(jsonb_array_length(prefixes), 0) - 1 loop
                    prefix := prefixes -> p;
                    for s in 0 .. jsonb_array_length(suffixes) - 1 loop
                        suffix := suffixes -> s;
                        kinds := (prefix -> 'kinds')::integer & (suffix -> 'kinds')::integer;
                        continue when kinds = 0 or length(key) - start - ending
                            < greatest((prefix -> 'shortest')::integer, (suffix -> 'shortest')::integer);
                        stem := substr(key, start + 1, length(key) - start - ending) || (suffix ->> 'replaces');
                        is_whole := start + ending = 0;
                        cost := spelling_cost + (prefix -> 'cost')::integer + (suffix -> 'cost')::integer;
                        via := case when suffix ->> 'via' = 'clitic' then 'clitic'
                            else coalesce(nullif(prefix ->> 'via', ''), suffix ->> 'via') end;
                        return next;
                    end loop;
                end loop;
            end loop;
        end loop;
        exit when place < 0 and key = '';
    end loop;
end $$;
comment on function lexicon._cuts(text, jsonb) is
    'Internal: each way to read a text, as typed or respelled, as a stem between affixes.';

create or replace function lexicon._apart(spelling text, form text, is_whole boolean, prefix jsonb, suffix jsonb)
returns integer language plpgsql immutable strict parallel safe as $$
declare
    typed bigint[] := lexicon._marked_letters(spelling);
    written bigint[] := lexicon._marked_letters(form);
begin
    if is_whole and typed = written then
        return null;
    end if;
    return lexicon._disagreement(
        typed,
        translate(prefix ->> 'letters', '[]', '{}')::bigint[],
        written[:greatest(cardinality(written) - length(suffix ->> 'replaces'), 1)],
        translate(suffix ->> 'letters', '[]', '{}')::bigint[]
    );
end $$;
comment on function lexicon._apart(text, text, boolean, jsonb, jsonb) is
    'Internal: the cost of the marks in which a spelling and a form between affixes disagree; null if they are the same.';

create or replace function lexicon._readings(number integer, typed text, rules jsonb, in_gloss boolean)
returns table (id text, word text, pos text, gloss text, via text, step smallint, cost integer, apart integer, place bigint)
language sql stable parallel safe as $$
    with compared as materialized (
        select w.sense, w.headword, w.step, w.via, c.via as cut, c.cost + w.cost as cost,
            c.is_whole and c.spelling_cost <= 0 as is_whole, w.apart is null as is_same,
            c.is_whole and c.spelling_cost = 0 and w.step = 0 as is_spelling, coalesce(w.apart, 0) as apart
        from lexicon._cuts(typed, rules) c
        -- The offsets hold the plan to the indexes, even if it was made while the tables were small.
        cross join lateral (
            select sense, headword, step, form, via, cost, case when not c.is_whole or form <> c.spelling collate "C"
                then lexicon._apart(c.spelling, form, c.is_whole, c.prefix, c.suffix) end as apart
            from lexicon.wordform
            where key = c.stem collate "C" and dictionary = number and wordform.kinds & c.kinds <> 0
            offset 0
        ) w
        -- All words without letters, such as & and %, share the empty key.
        where c.stem <> '' or lexicon._translated(w.form, lexicon._plain_characters())
            = lexicon._translated(typed, lexicon._plain_characters()) collate "C"
    ),
    ranked as (
        select sense, headword, step, cost + apart as cost, apart, is_spelling, min(cost + apart) over () as least,
            is_spelling and apart + rank > min(apart + rank) filter (where is_spelling) over () as is_further,
            rank, coalesce(
                case when step <= :form_step then nullif(cut, '') end, nullif(via, ''),
                case when rank = 0 then 'exact' else 'spelling' end
            ) as via
        from compared, lateral (
            select case
                when not is_whole or apart >= :slight or via not in ('', 'spelling') then 2
                when is_same and step = 0 then 0
                else 1
            end as rank
        ) r
    )
    select id, word, pos, gloss, via, step, cost, apart,
        row_number() over (order by rank, cost, rarity, sense_order, position)
    from (
        select distinct on (r.sense) s.id, h.word, s.pos, s.gloss, s.position, r.*,
            -coalesce(h.frequency, 0) as rarity, coalesce(h.sense_order, 0) as sense_order
        from ranked r
        cross join lateral (select word, frequency, sense_order from lexicon.headword where sense = r.sense and position = r.headword offset 0) h
        cross join lateral (select id, pos, gloss, position from lexicon.sense where sense.number = r.sense offset 0) s
        where apart < :cost_never
            and case
                when in_gloss then not is_further and (rank < 2 or cost < least + :gloss_margin)
                else rank < 2 or is_spelling or cost < least + :margin
            end
        order by r.sense, rank, cost, rarity, sense_order, r.headword, step, apart, via collate "C"
    ) best
$$;
comment on function lexicon._readings(integer, text, jsonb, boolean) is
    'Internal: the best reading of a text for each sense.';

-- PL/pgSQL does not let an argument share its name with a column of the result, so `lookup` is a wrapper.
create or replace function lexicon._lookup(dictionary text, typed text)
returns table (id text, word text, pos text, gloss text, via text)
language plpgsql stable strict parallel safe rows 5 set plan_cache_mode = force_generic_plan set jit = off as $$
declare
    source record := lexicon._dictionary(dictionary);
begin
    if typed collate "C" ~ :arabic_letter and source.language <> all (:others_in_arabic_script) then
        source.rules := lexicon._languages() -> 'ar';  -- a dictionary of any language may have Arabic lemmas
    end if;
    return query
    select r.id, r.word, r.pos, r.gloss, r.via from lexicon._readings(source.number, typed, source.rules, false) r
    order by place;
end $$;
comment on function lexicon._lookup(text, text) is 'Internal: the body of lookup.';

create or replace function lexicon.lookup(dictionary text, word text)
returns table (id text, word text, pos text, gloss text, via text)
language sql stable parallel safe as $$
    select * from lexicon._lookup($1, $2)
$$;
comment on function lexicon.lookup(text, text) is
    'The senses of a word or phrase, however it is spelled or inflected; the likeliest reading first.';

create or replace function lexicon._headword(
    number integer, typed text, rules jsonb, is_acronym boolean, out word text, out via text, out cost integer
) language plpgsql stable strict parallel safe as $$
begin
    select r.word, r.via, r.cost into word, via, cost
    from lexicon._readings(number, typed, rules, true) r
    where not is_acronym or apart = 0 and step <= :form_step
    order by place
    limit 1;
end $$;
comment on function lexicon._headword(integer, text, jsonb, boolean) is
    'Internal: the first headword of a word of a gloss, and how it was reached.';

create or replace function lexicon._tokens(number integer, gloss text, rules jsonb, out tokens text[], out gaps text[])
language plpgsql stable strict parallel safe as $$
declare
    spaced text[] := array(select (regexp_matches(gloss collate "C", lexicon._token(), 'g'))[1]);
    between_them text[] := regexp_split_to_array(gloss collate "C", lexicon._token());
    units text[];
    start integer;
    stop integer;
begin
    if gloss collate "C" !~ :unspaced then
        tokens := spaced;
        gaps := between_them;
        return;
    end if;
    for place in 1 .. cardinality(spaced) loop
        units := array(select (regexp_matches(spaced[place] collate "C", :unit, 'g'))[1]);
        start := 1;
        while start <= cardinality(units) loop
            stop := least(start + :most_units - 1, cardinality(units));
            while stop > start and not coalesce(
                (lexicon._headword(number, array_to_string(units[start:stop], ''), rules, false)).cost < :cost_apart, false
            ) loop
                stop := stop - 1;
            end loop;
            tokens := array_append(tokens, array_to_string(units[start:stop], ''));
            gaps := array_append(gaps, case when start = 1 then between_them[place] else '' end);
            start := stop + 1;
        end loop;
    end loop;
    tokens := coalesce(tokens, '{}');
end $$;
comment on function lexicon._tokens(integer, text, jsonb) is
    'Internal: the tokens of a gloss, and what precedes each. A script without spaces is cut at the longest headwords.';

create or replace function lexicon._runs(number integer, keys text[], rules jsonb)
returns table (start integer, stop integer)
language sql stable parallel safe as $$
    with openings as materialized (
        select place, coalesce(right(keys[place], nullif((rules -> 'tail')::integer, 0)), keys[place])
            || ' ' || keys[place + 1] collate "C" as opening
        from generate_series(1, cardinality(keys) - 1) place
    ),
    stored as materialized (
        select distinct opening, (string_to_array(key, ' '))[3:] as rest
        from lexicon.wordform
        where opening = any (array(select opening from openings)) and dictionary = number
    )
    select place, place + 1 + cardinality(rest)
    from openings join stored using (opening)
    where keys[place + 2:place + 1 + cardinality(rest)] = rest
$$;
comment on function lexicon._runs(integer, text[], jsonb) is
    'Internal: the runs of keys that may be stored phrases.';

create or replace function lexicon.gloss_words(dictionary text, gloss text)
returns table ("position" integer, token text, word text, via text, is_stop boolean)
language plpgsql stable strict parallel safe rows 10 set plan_cache_mode = force_generic_plan set jit = off as $$
declare
    source record := lexicon._dictionary(dictionary);
    tokens text[];
    gaps text[];
    keys text[] := '{}';
    origins integer[] := '{}';  -- the token of each key: stray marks have no key
    taken boolean[] := '{}';
    phrases text[] := '{}';
    words text[] := '{}';
    vias text[] := '{}';
    acronyms boolean[] := '{}';
    contents boolean[] := '{}';
    key text;
    met record;
    chosen record;
begin
    select t.tokens, t.gaps into tokens, gaps from lexicon._tokens(source.number, gloss, source.rules) t;
    for place in 1 .. cardinality(tokens) loop
        key := lexicon.normalized(tokens[place]);
        continue when key = '';
        keys := array_append(keys, key);
        origins := array_append(origins, place);
        contents := array_append(contents, source.rules #> array['stop_words', key] is null);
        if not contents[cardinality(keys)] and tokens[place] collate "C" ~ '^[A-Z]{2,}$' and gloss collate "C" ~ '[a-z]' then
            chosen := lexicon._headword(source.number, tokens[place], source.rules, true);  -- such as IT
            contents[cardinality(keys)] := chosen.word is not null;
            acronyms[cardinality(keys)] := true;
        end if;
    end loop;

    for met in
        select * from (
            select * from lexicon._runs(source.number, keys, source.rules)
            union
            select * from lexicon._runs(
                source.number, array(select regexp_replace(k collate "C", :possessive || '$', '') from unnest(keys) k), source.rules
            ) where array_to_string(keys, '') collate "C" ~ :possessive
        ) runs
        order by start - stop, start
    loop
        continue when true = any (taken[met.start:met.stop]) or not true = any (contents[met.start:met.stop]);
        token := tokens[origins[met.start]];
        for place in origins[met.start] + 1 .. origins[met.stop] loop
            token := token || gaps[place] || tokens[place];
        end loop;
        chosen := lexicon._headword(source.number, token, source.rules, false);
        continue when chosen.word is null or chosen.cost >= :cost_apart;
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
        elsif contents[place] then
            token := tokens[origins[place]];
            chosen := lexicon._headword(source.number, token, source.rules, coalesce(acronyms[place], false));
            word := chosen.word;
            via := chosen.via;
        else
            token := tokens[origins[place]];
            word := null;
            via := 'stop';
        end if;
        "position" := "position" + 1;
        is_stop := word is null and via is not null;
        return next;
    end loop;
end $$;
comment on function lexicon.gloss_words(text, text) is
    'The words and phrases of a gloss, each with its first headword. The word is null for a stop word or an unknown one.';

create or replace function lexicon._packed_wordforms(number integer) returns bytea
language sql stable strict parallel safe set jit = off as $$
    select coalesce(string_agg(
        int8send(sense) || int4send(headword) || int4send(kinds) || int2send(cost)
            || int2send((step * 256 + (via in ('', 'spelling'))::integer)::smallint)
            || convert_to(key, 'UTF8') || '\x00'::bytea
            || convert_to(case when form = key then '' else form end, 'UTF8') || '\x00'::bytea,
        ''
    ), '')
    from lexicon.wordform
    where dictionary = number and kinds <> 0 and key <> ''
$$;
comment on function lexicon._packed_wordforms(integer) is 'Internal: a dictionary''s wordforms, as text/packed reads them.';
