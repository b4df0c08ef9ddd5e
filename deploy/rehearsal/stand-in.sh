# `stand-in.sh IMAGE COMMAND…`: do what the published image and its entrypoint would have done, then run the command.
set -eu
image=$1
shift
as_nobody="setpriv --reuid=nobody --regid=nogroup --clear-groups"

case $image in
nginx | seaweedfs | mailpit)
    ln -s /usr/bin/busybox /usr/local/bin/wget
    useradd --system nginx
    ;;
redis)
    cd /data
    chown nobody .
    set -- $as_nobody "$@"
    ;;
postgres)
    export PGDATA=/var/lib/postgresql/18/docker
    if [ ! -d $PGDATA ]; then
        install -d -o nobody $PGDATA
        echo "$POSTGRES_PASSWORD" >/tmp/password
        $as_nobody initdb --username="$POSTGRES_USER" --pwfile=/tmp/password --encoding=UTF8 $POSTGRES_INITDB_ARGS
        echo "CREATE DATABASE $POSTGRES_USER" | $as_nobody postgres --single postgres
        echo "listen_addresses = '*'" >>$PGDATA/postgresql.conf
        echo "host all all all scram-sha-256" >>$PGDATA/pg_hba.conf
    fi
    set -- $as_nobody "$@"
    ;;
*)
    echo "There is no stand-in for the image $image. Add one to deploy/rehearsal/stand-in.sh." >&2
    exit 1
    ;;
esac
exec "$@"
