-- Python procedures, applied only where PL/Python is installed. A body only calls the package.
-- A stable function reads its caller's snapshot throughout, so one call sees one revision.

create or replace function lexicon.predict(
    dictionary text, gloss text, space text default null, method text default 'maxids'
) returns vector language plpython3u stable as $$
    from lexicon import procedures
    return procedures.predict(dictionary, gloss, space, method)
$$;
comment on function lexicon.predict(text, text, text, text) is 'The vector that a gloss means, in a space of a dictionary.';
