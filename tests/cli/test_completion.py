def complete(box, line):
    words = {"COMP_WORDS": line, "COMP_CWORD": str(len(line.split()) - 1)}
    return box.run(env={"_FINGERPRINT_COMPLETE": "complete_bash", **words}).stdout.split()


def test_commands_and_memory_names_complete(box):
    box.run("remember", "Zebras are striped")
    assert complete(box, "fingerprint rem") == ["remember"]
    assert complete(box, "fingerprint show ze") == ["zebras-striped"]
