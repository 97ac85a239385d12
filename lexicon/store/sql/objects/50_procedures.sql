-- Python procedures, applied only where PL/Python is installed. A body only calls the package, and an option
-- that is null takes the package's default.
-- A stable function reads its caller's snapshot throughout, so one call sees one revision.

create or replace function lexicon.predict(
    dictionary text, gloss text, space text default null,
    method text default null, encoder text default null, target text default null,
    rank_similarity boolean default null, second_pass boolean default null
) returns @pgvector@.vector language plpython3u stable cost 10000 as $$
    :import
    return calls.predict(
        dictionary, gloss, space=space, method=method, encoder=encoder, target=target,
        rank_similarity=rank_similarity, second_pass=second_pass,
    )
$$;
comment on function lexicon.predict(text, text, text, text, text, text, boolean, boolean) is
    'The vector that a gloss means, in a space of a dictionary.';

create or replace function lexicon.predict(
    dictionary text, glosses text[], space text default null,
    method text default null, encoder text default null, target text default null,
    rank_similarity boolean default null, second_pass boolean default null
) returns @pgvector@.vector[] language plpython3u stable cost 100000 as $$
    :import
    return calls.predict_all(
        dictionary, glosses, space=space, method=method, encoder=encoder, target=target,
        rank_similarity=rank_similarity, second_pass=second_pass,
    )
$$;
comment on function lexicon.predict(text, text[], text, text, text, text, boolean, boolean) is
    'The vector of each gloss, in order; much faster than a call for each.';

create or replace function lexicon.explain(
    dictionary text, gloss text, space text default null,
    method text default null, encoder text default null, target text default null,
    rank_similarity boolean default null, second_pass boolean default null
) returns table (token text, via text, candidates integer, id text, word text, weight double precision)
language plpython3u stable cost 10000 rows 10 as $$
    :import
    return calls.explain(
        dictionary, gloss, space=space, method=method, encoder=encoder, target=target,
        rank_similarity=rank_similarity, second_pass=second_pass,
    )
$$;
comment on function lexicon.explain(text, text, text, text, text, text, boolean, boolean) is
    'How each word of a gloss was read, which sense was chosen for it, and its weight.';

create or replace function lexicon.search(
    dictionary text, description text, n integer default null,
    pos text default null, pattern text default null, space text default null, encoder text default null
) returns table (word text, id text, pos text, gloss text, score double precision)
language plpython3u stable cost 100000 rows 10 as $$
    :import
    return calls.search(dictionary, description, n=n, pos=pos, pattern=pattern, space=space, encoder=encoder)
$$;
comment on function lexicon.search(text, text, integer, text, text, text, text) is
    'The words that a description means, best first, each with the sense that matched.';

create or replace function lexicon.similar_words(
    dictionary text, word text, space text default null,
    n integer default null, pos text default null, pattern text default null
) returns table (word text, id text, pos text, gloss text, score double precision)
language plpython3u stable cost 100000 rows 10 as $$
    :import
    return calls.similar_words(dictionary, word, n=n, pos=pos, pattern=pattern, space=space)
$$;
comment on function lexicon.similar_words(text, text, text, integer, text, text) is
    'The words that are nearest to a word, nearest first.';

create or replace function lexicon.add_sense(
    dictionary text, word text, gloss text, pos text default null, id text default null, vectors jsonb default null
) returns text language plpython3u volatile as $$
    :import
    return calls.add_sense(dictionary, word, gloss, vectors, pos=pos, id=id)
$$;
comment on function lexicon.add_sense(text, text, text, text, text, jsonb) is
    'Add a sense, and return its id. It is a candidate in the spaces that vectors names, as in {"sgns": [0.1, 0.2]}.';

create or replace function lexicon.add_sense(
    dictionary text, words text[], gloss text, pos text default null, id text default null, vectors jsonb default null
) returns text language plpython3u volatile as $$
    :import
    return calls.add_sense(dictionary, words, gloss, vectors, pos=pos, id=id)
$$;
comment on function lexicon.add_sense(text, text[], text, text, text, jsonb) is
    'Add a sense with several headwords, and return its id.';

create or replace function lexicon.remove_sense(dictionary text, id text)
returns void language plpython3u volatile as $$
    :import
    calls.remove_sense(dictionary, id)
$$;
comment on function lexicon.remove_sense(text, text) is 'Remove a sense, with its vectors, aliases and links.';

create or replace function lexicon._package_version() returns text language plpython3u stable as $$
    :import
    return calls.version()
$$;
comment on function lexicon._package_version() is 'Internal: the version of Lexicon that the server''s Python imports.';
