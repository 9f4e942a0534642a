"""Driving encoders a part at a time as an engine does, slowly and in one process."""

import pickle
from collections import Counter
from dataclasses import dataclass, field

import numpy as np
import pyarrow as pa

from workbench import Context, InputError, tables
from workbench.wording import counted

MOST_ROUNDS = 12


@dataclass(frozen=True)
class AddingContext(Context):
    """Keeps the notes with a count of rows apart, to be added up."""

    rows: Counter = field(default_factory=Counter)

    def note_rows(self, rows, before, after):
        self.rows[before, after] += rows


@dataclass
class Pass:
    """One reading of one part."""

    ledgers: list = field(default_factory=list)
    contexts: list = field(default_factory=list)
    states: list = field(default_factory=list)
    typed: object = None
    error: InputError = None


def _read(part, encoders, answers):
    done, table = Pass(), part.copy()
    for encoder, known in zip(encoders, answers, strict=True):
        if not len(table):
            break
        done.ledgers.append(tables.Ledger(known))
        done.contexts.append(AddingContext())
        tables.as_part(table, done.ledgers[-1])
        try:
            if encoder is encoders[-1]:
                done.typed = encoder.typed_part(table, done.contexts[-1])
                state = done.typed.state
            else:
                state, table = encoder.fit_transform(table, done.contexts[-1])
        except InputError as error:
            done.error = error
            break
        done.states.append(state)
    done.ledgers = pickle.loads(pickle.dumps(done.ledgers))
    return done


def settled(parts, encoders):
    """The last pass over each part, and how many passes were made again."""
    passes, repeats = [_read(part, encoders, [{}] * len(encoders)) for part in parts], 0
    for _ in range(MOST_ROUNDS):
        answers = [
            tables.answers_of(one.ledgers[step] for one in passes if step < len(one.ledgers))
            for step in range(len(encoders))
        ]
        stale = [
            place
            for place, one in enumerate(passes)
            if not all(map(tables.Ledger.agrees_with, one.ledgers, answers))
        ]
        if not stale:
            break
        repeats += len(stale)
        for place in stale:
            passes[place] = _read(parts[place], encoders, answers)
    assert not stale, "the answers never settle"
    if failed := [one for one in passes if one.error]:
        raise min(failed, key=lambda one: (len(one.ledgers), one.ledgers[-1].checks_passed)).error
    return passes, repeats


def _gathered(typed_parts):
    """Each basket's typed labels, one a mention, and its weight."""
    baskets, weights = {}, {}
    for number, (mentions, ids, own_weights, _, _) in enumerate(typed_parts):
        texts = [*tables.clean_all(mentions.texts).to_pylist(), None]
        for row in range(len(mentions)):
            key = (number, row) if ids is None else ids[row].as_py()
            codes = mentions.codes[mentions.offsets[row] : mentions.offsets[row + 1]]
            baskets.setdefault(key, []).extend(texts[code] for code in codes)
            weights[key] = 1 if own_weights is None else int(own_weights[row])
    return list(zip(baskets.values(), weights.values(), strict=True))


def _outcome(baskets, labels, transactions, states, contexts):
    """`contexts` has those of each step."""
    dropped, notes = [Counter() for _ in contexts], set()
    for own, left_out in zip(contexts, dropped, strict=True):
        for context in own:
            left_out.update(context.dropped)
            notes.update(context.notes)
        rows = sum((context.rows for context in own), Counter())
        notes.update(f"{start}{counted(n, 'row')}{end}" for (start, end), n in rows.items())
    return {
        "baskets": sorted(baskets),
        "labels": labels,
        "known as": (transactions.spellings, transactions.aliases, transactions.columns),
        "states": states,
        "dropped": dropped,
        "notes": notes,
    }


def in_parts(parts, encoders):
    passes, _ = settled(parts, encoders)
    if not (finished := [one for one in passes if one.typed]):
        return None
    assert all(one.states == finished[0].states for one in finished)
    typed, last, context = [one.typed for one in finished], encoders[-1], AddingContext()
    baskets = _gathered(typed)
    spelt = {text for one in typed for text in tables.clean_all(one.mentions.texts).to_pylist()}
    texts = sorted(spelt - {None})
    counts = [sum(weight for basket, weight in baskets if text in basket) for text in texts]
    state, mapping = last.labelled_whole(
        pa.array(texts, pa.large_string()),
        np.array(counts, np.int64),
        typed[0].state,
        [one.names for one in typed],
        context,
    )
    becomes = dict(zip(texts, mapping.to_lists(), strict=True))
    kept, large = [], []
    for basket, weight in baskets:
        items = sorted({item for text in basket for item in becomes.get(text, [])})
        if len(items) > (last.most_items or len(items)):
            large.append(len(basket))
        else:
            kept.append((items, weight))
    last.note_large(sum(large), len(large), context)
    labels = sorted({item for items, _ in kept for item in items} if large else mapping.labels)
    contexts = [
        [one.contexts[step] for one in passes if step < len(one.contexts)]
        for step in range(len(encoders))
    ]
    contexts[-1].append(context)
    return _outcome(kept, labels, mapping, [*finished[0].states[:-1], state], contexts)


def at_once(table, encoders):
    """What `in_parts` must give; None if no row is left."""
    data, states, contexts = table, [], []
    for encoder in encoders:
        if not len(data):
            return None
        contexts.append([AddingContext()])
        state, data = encoder.fit_transform(data, contexts[-1][0])
        states.append(state)
    baskets = zip(data.to_lists(), data.weights.tolist(), strict=True)
    return _outcome(baskets, list(data.labels), data, states, contexts)
