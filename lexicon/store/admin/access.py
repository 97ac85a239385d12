"""Who may use the schema: the two roles, and the grants that users make themselves."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress

from psycopg import errors
from psycopg.sql import SQL, Identifier

from lexicon.errors import DatabaseError
from lexicon.store.connection.session import Connection

READER, WRITER = ROLES = "lexicon_reader", "lexicon_writer"
_BOOKKEEPING = "setting", "alembic_version"
_DELETED_TEXT = "past_sense", "base_sense"

# Each table, view, sequence and function, as GRANT names it. A function's `name` leaves out its arguments.
_OBJECTS = """
    select oid, 'table' as kind, relname as name, oid::regclass::text as target,
        relacl as acl, relowner as owner
    from pg_class where relnamespace = to_regnamespace('lexicon') and relkind in ('r', 'v', 'S')
    union all
    select oid, 'function', proname, oid::regprocedure::text,
        coalesce(proacl, acldefault('f', proowner)), proowner
    from pg_proc where pronamespace = to_regnamespace('lexicon') and prokind = 'f'
"""
_GRANTS = f"""
    with objects as ({_OBJECTS}),
    lists as (
        select kind, name, owner, acl, null::name as attname from objects
        union all
        select kind, name, owner, attacl, attname
        from objects join pg_attribute on attrelid = oid and kind = 'table'
    )
    select distinct kind, name::text, attname::text, privilege_type, is_grantable,
        case grantee when 0 then 'public' else grantee::regrole::text end
    from lists, aclexplode(acl) where grantee <> owner
"""


def is_superuser(connection: Connection) -> bool:
    return connection.execute("select current_setting('is_superuser')").fetchall() == [("on",)]


def existing_roles(connection: Connection) -> list[str]:
    return [role for role in ROLES if connection.execute("select to_regrole(%s)", [role]).fetchall()[0][0]]


def create_roles(connection: Connection) -> None:
    """Make the roles if this user may. They belong to the cluster, so another database may be making them."""
    for role in sorted(set(ROLES).difference(existing_roles(connection))):
        rivalry = errors.DuplicateObject, errors.UniqueViolation
        with suppress(errors.InsufficientPrivilege, *rivalry), connection.transaction():
            connection.execute(f"create role {role} nologin")


def grant_roles(connection: Connection) -> None:
    """Clients and procedures reach the private tables with their caller's rights, so the roles need those."""
    objects = connection.execute(
        "select kind, name, target, relkind::text, provolatile = 'v'"
        f" from ({_OBJECTS}) o left join pg_class c on c.oid = o.oid and kind = 'table'"
        " left join pg_proc p on p.oid = o.oid and kind = 'function' where pg_has_role(owner, 'usage')"
    ).fetchall()
    changing = "insert, update, delete" + (", maintain" if connection.info.server_version >= 170_000 else "")
    statements = []
    for role in existing_roles(connection):
        statements.append(f"grant usage on schema lexicon to {role}")
        for kind, name, target, relkind, is_volatile in objects:
            rights = "select" if relkind else "execute"
            if role == WRITER and relkind in ("r", "S") and name not in _BOOKKEEPING:
                # Only the owner trims history.
                rights += (
                    ", usage"
                    if relkind == "S"
                    else ", insert, update"
                    if name == "change"
                    else f", {changing}"
                )
            if role == WRITER or not (is_volatile or name in _DELETED_TEXT):
                statements.append(f"grant {rights} on {kind} {target} to {role}")
    connection.execute(";".join(statements).encode())


@contextmanager
def grants_kept(connection: Connection) -> Iterator[None]:
    """Give each object that the block makes the grants of its namesake before it, and no others."""
    before = {oid for (oid,) in connection.execute(f"select oid from ({_OBJECTS}) o")}
    grants = connection.execute(_GRANTS).fetchall()
    yield
    for oid, kind, name, target, _, _ in connection.execute(_OBJECTS).fetchall():
        if oid in before:
            continue
        if kind == "function":
            connection.execute(f"revoke all on function {target} from public".encode())
        for *_, column, right, is_grantable, grantee in (row for row in grants if row[:2] == (kind, name)):
            columns = SQL("({})").format(Identifier(column)).as_string(connection) if column else ""
            option = "with grant option" if is_grantable else ""
            with suppress(errors.UndefinedColumn), connection.transaction():
                connection.execute(
                    f"grant {right} {columns} on {kind} {target} to {grantee} {option}".encode()
                )


@contextmanager
def as_owner(connection: Connection) -> Iterator[None]:
    """Act as the owner of the tables, so that an administrator's upgrade makes nothing that the owner's next
    one cannot replace."""
    owners = connection.execute(
        "select current_setting('role'), pg_get_userbyid(relowner)::text, pg_has_role(relowner, 'member')"
        " from pg_class where oid = to_regclass('lexicon.alembic_version')"
        " and pg_get_userbyid(relowner) <> current_user"
    ).fetchall()
    for _, owner, may in owners:
        if not may:
            raise DatabaseError(
                f"Only the owner of Lexicon's tables may upgrade or restore. Connect as {owner}."
            )
        connection.execute("select set_config('role', %s, true)", [owner])
    yield
    for role, *_ in owners:
        connection.execute("select set_config('role', %s, true)", [role])
