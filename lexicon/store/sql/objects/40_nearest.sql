-- The nearest vectors of a space, with their words.

create or replace function lexicon.nearest(dictionary text, space text, vector @pgvector@.vector, n integer default 10)
returns table (id text, word text, pos text, gloss text, distance double precision)
language plpgsql stable rows 10 set search_path = pg_catalog, pg_temp as $$
declare
    chosen lexicon.space;
begin
    if dictionary is null or space is null or vector is null then
        return;
    end if;
    select * into chosen from lexicon.space s
    where s.dictionary = (select number from lexicon._dictionary(nearest.dictionary))
        and s.name = nearest.space collate "default";
    if not found then
        raise undefined_object using message = format(
            'The dictionary %L has no space %L. The view lexicon.spaces lists them.', dictionary, space
        );
    elsif chosen.settings ? 'outdated' then
        raise object_not_in_prerequisite_state using message = format(
            'The space %L was trained before the last import changed %L. Run `lexicon fit -d %2$s` to train it again.',
            space, dictionary
        );
    elsif @pgvector@.vector_dims(vector) <> chosen.dimensions then
        raise invalid_parameter_value using message = format(
            'The vector has %s numbers, but the space %L has %s dimensions.',
            @pgvector@.vector_dims(vector), space, chosen.dimensions
        );
    elsif @pgvector@.vector_norm(vector) = 0 then
        raise invalid_parameter_value using message = 'The vector is all zeros, so nothing is near it.';
    elsif n is null or n < 0 then
        raise invalid_parameter_value using message = 'n must be a number of rows, such as 10.';
    end if;
    return query
    select named.id, named.word, named.pos, named.gloss, near.distance
    from lexicon._nearest(chosen.number, vector, n) near
    cross join lateral (
        select s.id, h.word, s.pos, s.gloss, h.position
        from lexicon.sense s join lexicon.headword h on h.sense = s.number
        where s.number = near.name
        union all
        select null, v.word, null, null, 0
        from lexicon.word_vector v
        where v.space = chosen.number and v.position = ~near.name
        offset 0
    ) named
    order by near.distance, near.name, named.position
    limit n;
end $$;
comment on function lexicon.nearest(text, text, @pgvector@.vector, integer) is
    'The n rows of the view vectors that are nearest to a vector, by cosine distance.';
