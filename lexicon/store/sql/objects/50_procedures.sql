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
    pos text default null, pattern text default null, space text default null, encoder text default null,
    quick boolean default null, language_model text default null, min_score double precision default null
) returns table (
    word text, id text, pos text, gloss text, score double precision, dictionary text, corrected text, part text
) language plpython3u stable cost 100000 rows 10 as $$
    :import
    return calls.search(
        dictionary, description, n=n, pos=pos, pattern=pattern, space=space, encoder=encoder,
        quick=quick, language_model=language_model, min_score=min_score,
    )
$$;
comment on function lexicon.search(text, text, integer, text, text, text, text, boolean, text, double precision) is
    'The words that a description means, best first, each with the sense that matched.';

create or replace function lexicon.search(
    dictionaries text[], description text, n integer default null,
    pos text default null, pattern text default null, space text default null, encoder text default null,
    quick boolean default null, language_model text default null, min_score double precision default null
) returns table (
    word text, id text, pos text, gloss text, score double precision, dictionary text, corrected text, part text
) language plpython3u stable cost 100000 rows 10 as $$
    :import
    return calls.search(
        dictionaries, description, n=n, pos=pos, pattern=pattern, space=space, encoder=encoder,
        quick=quick, language_model=language_model, min_score=min_score,
    )
$$;
comment on function lexicon.search(text[], text, integer, text, text, text, text, boolean, text, double precision) is
    'The words that a description means in several dictionaries, best first.';

create or replace function lexicon.annotate(
    dictionary text, document text, format text default null, min_score double precision default null,
    method text default null, encoder text default null, space text default null
) returns table (
    start integer, "end" integer, text text, id text, word text, pos text, gloss text,
    score double precision, alternatives jsonb
) language plpython3u stable cost 100000 rows 100 as $$
    :import
    return calls.annotate(
        dictionary, document, format=format, min_score=min_score, method=method, encoder=encoder, space=space
    )
$$;
comment on function lexicon.annotate(text, text, text, double precision, text, text, text) is
    'The dictionary''s words in a text, each with its sense. start and end count characters from 0.';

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
    dictionary text, word text, gloss text, pos text default null, id text default null, vectors jsonb default null,
    example text default null, alias text default null, via text default null, relation text default null,
    set jsonb default null, message text default null, author text default null
) returns text language plpython3u volatile as $$
    :import
    return calls.add_sense(
        dictionary, word, gloss, vectors, set, pos=pos, id=id, example=example, alias=alias, via=via,
        relation=relation, message=message, author=author,
    )
$$;
comment on function lexicon.add_sense(text, text, text, text, text, jsonb, text, text, text, text, jsonb, text, text) is
    'Add a sense, and return its id. It is a candidate in the spaces that vectors names, as in {"sgns": [0.1, 0.2]}.';

create or replace function lexicon.add_sense(
    dictionary text, words text[], gloss text, pos text default null, id text default null, vectors jsonb default null,
    example text default null, alias text default null, via text default null, relation text default null,
    set jsonb default null, message text default null, author text default null
) returns text language plpython3u volatile as $$
    :import
    return calls.add_sense(
        dictionary, words, gloss, vectors, set, pos=pos, id=id, example=example, alias=alias, via=via,
        relation=relation, message=message, author=author,
    )
$$;
comment on function lexicon.add_sense(text, text[], text, text, text, jsonb, text, text, text, text, jsonb, text, text) is
    'Add a sense with several headwords, and return its id.';

create or replace function lexicon.edit_sense(
    dictionary text, id text, word text default null, gloss text default null, pos text default null,
    words text[] default null, add_word text default null, remove_word text default null,
    add_example text default null, remove_example text default null,
    add_alias text default null, remove_alias text default null, via text default null,
    add_relation text default null, remove_relation text default null,
    set jsonb default null, unset text default null, message text default null, author text default null
) returns void language plpython3u volatile as $$
    :import
    calls.edit_sense(
        dictionary, id, words, set, word=word, gloss=gloss, pos=pos, add_word=add_word, remove_word=remove_word,
        add_example=add_example, remove_example=remove_example, add_alias=add_alias, remove_alias=remove_alias,
        via=via, add_relation=add_relation, remove_relation=remove_relation, unset=unset, message=message, author=author,
    )
$$;
comment on function lexicon.edit_sense(
    text, text, text, text, text, text[], text, text, text, text, text, text, text, text, text, jsonb, text, text, text
) is 'Change what is named in a sense, and nothing else. The edits of one transaction are one change.';

create or replace function lexicon.remove_sense(dictionary text, id text, message text default null, author text default null)
returns void language plpython3u volatile as $$
    :import
    calls.remove_sense(dictionary, id, message=message, author=author)
$$;
comment on function lexicon.remove_sense(text, text, text, text) is 'Remove a sense. revert brings it back whole.';

create or replace function lexicon.revert(
    dictionary text, change bigint, id text default null, message text default null, author text default null
) returns integer language plpython3u volatile as $$
    :import
    return calls.revert(dictionary, change, id=id, message=message, author=author)
$$;
comment on function lexicon.revert(text, bigint, text, text, text) is
    'Undo a change of the view history, or what it did to one sense, and return the number of the new change.';

create or replace function lexicon.diff(dictionary text, change bigint, id text default null)
returns table (id text, word text, action text, field text, before jsonb, after jsonb)
language plpython3u stable rows 10 as $$
    :import
    return calls.diff(dictionary, change, id)
$$;
comment on function lexicon.diff(text, bigint, text) is 'What a change did, field by field. Only writers may read it.';

create or replace function lexicon._package_version() returns text language plpython3u stable as $$
    :import
    return calls.version()
$$;
comment on function lexicon._package_version() is 'Internal: the version of Lexicon that the server''s Python imports.';
