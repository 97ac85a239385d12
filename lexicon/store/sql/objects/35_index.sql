-- The nearest vectors of a space, and the IVFFlat indexes of large spaces. An index covers one space's rows of one
-- table, and is named nearest_SPACE_sense or nearest_SPACE_word.

create or replace function lexicon._vector(components text) returns @pgvector@.vector
    immutable strict parallel safe
    return components::@pgvector@.vector;
comment on function lexicon._vector(text) is 'Internal: a vector from its text, wherever pgvector is installed.';

create or replace function lexicon._cosine_distance(one @pgvector@.vector, other @pgvector@.vector) returns float8
    immutable strict parallel safe
    return one operator(@pgvector@.<=>) other;
comment on function lexicon._cosine_distance(@pgvector@.vector, @pgvector@.vector) is
    'Internal: pgvector''s <=>, wherever it is installed.';

create or replace function lexicon._indexed_type(dimensions integer) returns text
    immutable strict parallel safe
    return case when dimensions <= 2000 then '@pgvector@.vector' when dimensions <= 4000 then '@pgvector@.halfvec' end;
comment on function lexicon._indexed_type(integer) is 'Internal: the type as which pgvector can index such vectors.';

create or replace function lexicon._probe(space integer, query @pgvector@.vector, n integer, probes integer)
returns table (name bigint, distance float8)
language plpgsql stable strict set search_path = pg_catalog, pg_temp set jit = off as $$
declare
    kind text;
    -- This call also loads the library, without which its settings are unknown.
    size integer := @pgvector@.vector_dims(query);
    indexed text := format('%s(%s)', lexicon._indexed_type(size), size);
    old_probes text := current_setting('ivfflat.probes');
    old_sort text := current_setting('enable_sort');
begin
    foreach kind in array array['sense', 'word'] loop
        declare
            scan text := format(
                'select %s, embedding operator(@pgvector@.<=>) $1 from lexicon.%I where space = %s and not is_zero',
                case kind when 'sense' then 'sense' else '~position' end, kind || '_vector', space
            );
            names bigint[];
            distances float8[];
            gather text := 'select array_agg(a), array_agg(b) from (%s order by %s limit $2) found (a, b)';
        begin
            continue when not exists (
                select from lexicon.space s
                where s.number = _probe.space and case kind when 'sense' then s.senses else s.words end > 0
            );
            if probes > 0 and to_regclass(format('lexicon.nearest_%s_%s', space, kind)) is not null then
                perform set_config('ivfflat.probes', probes::text, true), set_config('enable_sort', 'off', true);
                execute format(gather, scan, format('embedding::%1$s operator(@pgvector@.<=>) $1::%1$s', indexed))
                    into names, distances using query, n;
                perform set_config('ivfflat.probes', old_probes, true), set_config('enable_sort', old_sort, true);
            end if;
            if coalesce(cardinality(names), 0) < n then
                execute format(gather, scan, '2, 1') into names, distances using query, n;
            end if;
            return query select * from unnest(names, distances);
        end;
    end loop;
end $$;
comment on function lexicon._probe(integer, @pgvector@.vector, integer, integer) is
    'Internal: the n nearest sense vectors and the n nearest word vectors. With no probes, the scan is exact.';

-- Recall is measured down to the 200th neighbour, so a longer list is found exactly.
create or replace function lexicon._nearest(space integer, query @pgvector@.vector, n integer)
returns table (name bigint, distance float8)
language sql stable strict as $$
    select found.name, found.distance
    from lexicon.space s
    cross join lexicon._probe(
        s.number, query, n, case when n <= 200 then coalesce((s.settings #>> '{index,probes}')::integer, 0) else 0 end
    ) found
    where s.number = space
    order by 2, 1
    limit n
$$;
comment on function lexicon._nearest(integer, @pgvector@.vector, integer) is
    'Internal: the nearest vectors of a space, each named by its sense''s number or the complement of its position.';

create or replace function lexicon._index_space(space integer, kind text, lists integer) returns boolean
language plpgsql volatile strict security definer
set search_path = pg_catalog, pg_temp set maintenance_work_mem = '512MB' set max_parallel_maintenance_workers = 0 as $$
declare
    size integer := (select dimensions from lexicon.space s where s.number = _index_space.space);
    indexed text := lexicon._indexed_type(size);
    name text := format('nearest_%s_%s', space, kind);
begin
    if kind not in ('sense', 'word') or to_regtype(indexed) is null or to_regclass('lexicon.' || name) is not null then
        return false;
    end if;
    execute format(
        'create index %I on lexicon.%I using ivfflat ((embedding::%s(%s)) %s_cosine_ops) with (lists = %s)'
        ' where space = %s and not is_zero',
        name, kind || '_vector', indexed, size, indexed, lists, space
    );
    return true;
end $$;
comment on function lexicon._index_space(integer, text, integer) is
    'Internal: index the sense or word vectors of a space, and say whether the index is new.';

-- Dropping an index shuts readers out of its table, so one that is in use is left for the next call.
create or replace function lexicon._unindex_spaces() returns void
language plpgsql volatile security definer set search_path = pg_catalog, pg_temp set lock_timeout = '200ms' as $$
declare
    unused regclass;
begin
    for unused in
        select c.oid from pg_class c
        where relnamespace = 'lexicon'::regnamespace and relkind = 'i' and relname ~ '^nearest_\d+_(sense|word)$'
            and not exists (select from lexicon.space s where s.number::text = split_part(relname, '_', 2))
    loop
        begin
            execute format('drop index %s', unused);
        exception when lock_not_available or undefined_object then
            return;
        end;
    end loop;
end $$;
comment on function lexicon._unindex_spaces() is 'Internal: drop the indexes of spaces that are gone.';
