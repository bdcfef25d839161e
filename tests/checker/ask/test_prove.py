"""Whether the facts that a question leaves out could change its answer."""

import pytest

import rulelawyer

GATE = """
    game "Gate"
    cards have
      size: 0..3
    card Mouse: size 1, copies 4
    card Horse: size 3, copies 1
    each player has
      keys: 0..3
      locks: 0..3
      curse: 0..3
      yard: up to 4 cards
      hand: pile
    setup deal
      for each p in players
        fill p.hand with c in box
    phase main
    action lock
      needs me.locks < 3, me.keys < 3
      me.locks += 1
    action key
      needs me.keys < 3
      me.keys += 1
    action lead(c in me.hand)
      needs (count d in me.yard) < 4
      move c to me.yard
    action pass_gate
      needs me.keys = 0 or me.locks < 2
      end turn
    action squeeze
      needs (count c in me.yard where c.size = 1) < 3
      end turn
    action pray
      needs me.curse = 0
      end turn
    action offer(group g in me.hand)
      needs (total size of g) = 4 + me.keys
      end turn
"""


@pytest.fixture
def gate(write):
    rules = rulelawyer.load(write(GATE))
    return lambda question: rulelawyer.ask(rules, question, prove=True)


def test_a_proof_is_made_by_default(ask):
    answer = ask("given Ann has Imp in field; ask can attack(Imp)")
    assert (answer.proof.proved, answer.unless) == (True, answer.proof.unless)


def test_proves_that_nothing_unsaid_matters(ask):
    answer = ask("given Ann.mana = 2; ask can summon(Ogre)", prove=True)
    assert (answer.answer, answer.proof.proved, answer.proof.unless) == ("no", True, ())


def test_lists_every_exception_and_proves_the_list_complete(ask):
    proof = ask("given Ann has Imp in field; ask can attack(Imp)", prove=True).proof
    assert proof.proved
    assert {"Ann's Imp is fresh", "Ann's Imp is tired"} < set(proof.unless)
    assert any(each.startswith("Bob has Stone Wall in field") for each in proof.unless)


def test_finds_two_facts_that_matter_only_together(gate):
    answer = gate("can pass_gate")
    assert (answer.answer, answer.proof.proved) == ("yes", True)
    assert answer.proof.unless == ("Ann's keys are 1 or more and Ann's locks are 2 or more",)


def test_finds_several_cards_that_matter_only_together(gate):
    assert gate("can squeeze").proof.unless == ("Ann has 3 of Mouse in yard",)


def test_a_stated_fact_is_not_varied(gate):
    proof = gate("given Ann.keys = 0; ask can pass_gate").proof
    assert (proof.proved, proof.unless) == (True, ())


@pytest.mark.parametrize(
    "facts",
    [
        "Ann has Imp (not tired, not fresh) in field",
        "Ann has Imp (not fresh) in field; Imp is not tired",
    ],
)
def test_a_plain_value_that_is_stated_is_not_varied(ask, facts):
    proof = ask("can attack(Imp)", given=f"{facts}; Bob has nothing in field", prove=True).proof
    assert (proof.proved, proof.unless) == (True, ())


def test_a_stated_field_may_hold_more(ask):
    proof = ask("given Bob has Imp in field; ask walled(Bob)", prove=True).proof
    assert any("Stone Wall" in each for each in proof.unless)
    assert ask("given Bob has only Imp in field; ask walled(Bob)", prove=True).proof.unless == ()


def test_uses_what_all_play_keeps(gate):
    proof = gate("can pray").proof
    assert (proof.proved, proof.unless) == (True, ())


def test_a_position_that_play_never_reaches_does_not_prove_everything(gate):
    assert gate("given Ann.curse = 1; ask can pass_gate").proof.unless


@pytest.mark.parametrize(
    ("group", "reply", "fact"),
    [
        ("Mouse, Horse", "yes", "Ann's keys are 1 or more"),
        ("2 Mouse, Horse", "no", "Ann's keys are 1"),
    ],
)
def test_a_group_of_cards(gate, group, reply, fact):
    answer = gate(f"can offer([{group}])")
    assert (answer.answer, answer.proof.proved, answer.proof.unless) == (reply, True, (fact,))


def test_any_card_will_do_for_an_argument_that_is_left_out(gate):
    proof = gate("given Ann has Mouse, Horse in hand; Ann has nothing in yard; ask can lead").proof
    assert (proof.proved, proof.unless) == (True, ())


def test_a_number(ask):
    assert ask("Ogre.cost", prove=True).proof.unless == ()
    (fact,) = ask("Ann.health + 1", prove=True).proof.unless
    assert fact.startswith("Ann's health is not 5")


def test_a_reading_that_is_left_open_is_an_exception_and_one_that_is_stated_is_not(ask):
    question = "given Bob has only Stone Wall in field; ask walled(Bob)"
    (fact,) = ask(question, prove=True).proof.unless
    assert fact == "Bob's Stone Wall's wounds are 1 or more (the rules do not settle it then)"
    assert ask(question, given="assume wounded_walls = stands", prove=True).proof.unless == ()


@pytest.mark.parametrize(
    "question",
    [
        "moves",
        "Ann.hand",
        "after the turn; ask Ann.health",
        "given Ann has Imp (tired) in field; ask can attack(Imp (tired))",
    ],
)
def test_what_z3_does_not_take_is_not_called_proved(cli, duel_file, question):
    out = cli("ask", duel_file, question, "--prove").out
    assert "Not known: " in out
    assert "Proved" not in out


def test_work_that_is_stopped_proves_nothing(ask):
    question = "given Ann has Imp in field; ask can attack(Imp)"
    proof = ask(question, prove=True, effort=rulelawyer.Effort(seconds=0)).proof
    assert (proof.proved, proof.reason) == (False, "the work was stopped")


def test_the_command_line_a_batch_and_the_prompt(cli, duel_file):
    assert cli("ask", duel_file, "Ogre.cost", "--prove", "--json").json["proof"]["proved"]
    assert "Proved: " in cli("ask", duel_file, "--batch", "-", "--prove", stdin="Ogre.cost").out
    talk = cli("ask", duel_file, stdin="prove\nOgre.cost\nprove\nprove Imp.cost")
    assert talk.out.count("Proved: ") == 2
    assert "nothing has been asked yet" in talk.err


def test_cards_that_must_be_gone_and_a_value_that_may_be_any_other():
    rules = rulelawyer.load("kuhn")
    assert rulelawyer.ask(rules, "can check", prove=True).proof.unless == (
        "the bettor is not nobody",
    )
    rules = rulelawyer.load("goofspiel")
    assert rulelawyer.ask(rules, "can bid", prove=True).proof.unless == ("Ann's hand is empty",)
