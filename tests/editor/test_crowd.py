from tests.browser.server import Server
from tests.editor.crowd import User, edit_together


def test_thirty_users_editing_at_once_lose_nothing_even_to_a_kill(tmp_path):
    with Server(tmp_path) as server:
        users = [User(server.port, seed).start(type="OpenExample", name="Asia") for seed in range(30)]
        edit_together(users, edits=8, pause=0)
        before = [user.stored() for user in users]
        server.kill()
        server.start()
        for user in users:
            user.connection.close()
        assert [user.stored() for user in users] == before
    assert {len(model["variables"]) for model in before} == {10}
    assert {sum(variable["position"][0] for variable in model["variables"]) for model in before} == {2425}
