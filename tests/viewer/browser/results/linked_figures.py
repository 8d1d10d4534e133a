"""Opens every linked figure of a leaderboard, and works the figure out again from the matches that its list holds."""

from collections import Counter

from agent_eval.grading.puzzles import attempts_in
from agent_eval.ratings.leaderboards import rate
from agent_eval.ratings.matches import Pool
from agent_eval.ratings.pools import overall, pool_summaries
from agent_eval.records.conditions import identity, player_names
from agent_eval.records.files import finished_matches
from agent_eval.records.totals import Totals
from agent_eval.scores.scoreboard import score
from octathlon.reports.rating_tables import _dollars, _percent, _seconds
from octathlon.tasks.suites import rubric_for

WALK = """async () => {
    const main = document.querySelector("main");
    main.hidden = true; // Laying out hundreds of pages would take most of the time.
    const all = (selector) => [...main.querySelectorAll(selector)];
    const drawnAfter = (act) => new Promise((done) => {
        const watch = new MutationObserver(() => main.ariaBusy === "false" && (watch.disconnect(), done()));
        watch.observe(main, { childList: true });
        act();
    });
    const open = (address) => drawnAfter(() => (location.hash = address));
    function described(link) {
        const [address, table] = [link.getAttribute("href"), link.closest("table")];
        const index = link.closest("td").cellIndex;
        const heading = table.tHead.rows[0].cells[index];
        const player = link.closest("tr").querySelector(".name a").textContent;
        const [column, leadsTo] = [heading.title && table.matches(".matrix") ? heading.title : heading.textContent,
            heading.querySelector("a")?.hash];
        return { address, table: table.classList[0], player, column, leadsTo, shown: link.textContent };
    }
    const [tabs, lists] = [{}, {}];
    for (const address of all(".tabs a").map((tab) => tab.hash)) {
        await open(address);
        tabs[address] = all("a.figure").map(described);
    }
    for (const address of new Set(Object.values(tabs).flat().map((figure) => figure.address))) {
        await open(address);
        for (lists[address] = []; ; ) {
            lists[address].push(...all(".matches .game a").map((link) => link.hash.split("/")[2]));
            const next = main.querySelector(".pager button:last-child:enabled");
            if (!next) break;
            await drawnAfter(() => next.click());
        }
    }
    const { boards, puzzle_games } = await Data.get("leaderboard");
    return { tabs, lists, names: boards.map((board) => [board.pool, board.name]), puzzleGames: puzzle_games };
}"""


def check_linked_figures(page, folder):
    """`page` shows the leaderboard of `folder`. Gives the number of figures checked in each table."""
    walked, results = page.evaluate(WALK), Results(folder)
    boards = dict(zip(walked["tabs"], walked["names"], strict=True))
    puzzle_games = {title: game for game, title in walked["puzzleGames"].items()}
    checked = Counter()
    for tab, figures in walked["tabs"].items():
        for figure in figures:
            table, player, column = figure["table"], figure["player"], figure["column"]
            listed = walked["lists"][figure["address"]]
            pool_name, board_name = boards[figure["leadsTo"] if table == "by-game" else tab]
            pool = results.pools[pool_name]
            if table == "by-game" or (table == "ratings" and column in ("Elo", "95% interval", "Matches", "Wins")):
                counted, text = results.rated(pool, board_name, player, "Elo" if table == "by-game" else column)
            elif table == "matrix":
                counted, text = results.head_to_head(pool, player, column)
            elif table == "scores":
                counted, text = results.ability(pool, player, column, listed)
            elif table == "shares":
                counted, text = results.solved(player, puzzle_games.get(column))
            else:
                counted, text = results.used(pool, player, column)
            assert listed and sorted(listed) == sorted(counted), (tab, figure)
            assert figure["shown"].replace("\N{MINUS SIGN}", "-").replace(",", "").replace("$", "") == text, (
                tab,
                figure,
            )
            checked[table] += 1
    return checked


class Results:
    """Each method gives the ids of the matches that a figure counts, and the figure as the commands print it."""

    def __init__(self, folder):
        summaries, _ = finished_matches([folder])
        self.summaries = {summary.match_id: summary for summary in summaries}
        self.names, _ = player_names(seat.entrant for summary in summaries for seat in summary.seats)
        pools, _ = pool_summaries(summaries)
        self.pools = {pool.name: pool for pool in [*pools, overall(pools)[0]] if pool}
        self.boards = {board.name: board for board in rate(list(self.pools.values()))[0]}
        self.rubric = rubric_for(None, None, summaries)
        self._scores = {}

    def seats(self, match_id, player):
        seats = self.summaries[match_id].seats
        return [number for number, seat in enumerate(seats) if self.names[identity(seat.entrant)] == player]

    def rated(self, pool, board, player, column):
        rating = next(rating for rating in self.boards[board].ratings if rating.player == player)
        sizes = {one: (len(self.seats(one, player)), len(self.summaries[one].seats)) for one in pool.match_ids}
        counted = [one for one, (held, seats) in sizes.items() if 0 < held < seats or held == seats == 1]
        assert len(counted) == rating.matches
        return counted, {
            "Elo": f"{round(rating.elo)}",
            "95% interval": f"{round(rating.low)} to {round(rating.high)}",
            "Matches": f"{len(counted)}",
            "Wins": f"{rating.win_rate:.0%}",
        }[column]

    def used(self, pool, player, column):
        counted, totals = [one for one in pool.match_ids if self.seats(one, player)], Totals()
        for one in counted:
            totals.count(self.summaries[one], self.seats(one, player))
        return counted, {
            "Invalid": _percent(totals.invalid_replies / totals.calls),
            "Latency": _seconds(totals.seconds_per_decision),
            "Cost a match": _dollars(totals.cost_per_match),
            "Cost": _dollars(totals.cost_usd),
            "Matches": f"{len(counted)}",
            "Calls": f"{totals.calls}",
            "Tokens in": f"{totals.input_tokens}",
            "Tokens out": f"{totals.output_tokens}",
        }[column]

    def head_to_head(self, pool, player, against):
        """A match counts if it gives the two a rate alone or, with one seat, beside the other's on its seed."""

        def share(ids):
            boards, _ = rate([Pool("", None, matches=[pool.by_id[one] for one in ids])])
            return next((b.head_to_head[player, against] for b in boards if (player, against) in b.head_to_head), None)

        theirs = [one for one in pool.match_ids if self.seats(one, player) or self.seats(one, against)]
        contests = {}
        for one in theirs:
            match = pool.by_id[one]
            contests.setdefault(one if len(match.places) > 1 else (match.game, match.seed), []).append(one)
        both = [
            ids for ids in contests.values() if all(any(self.seats(one, p) for one in ids) for p in (player, against))
        ]
        counted = [one for ids in both if share(ids) is not None for one in ids]
        others = pool.match_ids - {*theirs}  # A race weighs by the number of players in it.
        assert abs(share([*counted, *others]) - share(pool.match_ids)) < 1e-9
        return counted, f"{100 * share(pool.match_ids):.0f}"

    def scores(self, ids, player):
        if (key := frozenset(ids)) not in self._scores:
            board = score([self.summaries[one] for one in sorted(ids)], self.rubric)
            self._scores[key] = {one.player: one.scores for one in board.players}
        return self._scores[key].get(player, {})

    def ability(self, pool, player, column, listed):
        """Without the player's other matches the score is the same, and each listed match alone gives a score.

        Matches without the player stay, since the reference player's take the luck out of a seed.
        """
        every = pool.match_ids if pool.game and len(self.pools) > 1 else self.summaries
        whole, others = self.scores(every, player), [one for one in every if not self.seats(one, player)]
        name = next(name for name in whole if name[:4] == column[:4].lower())
        assert self.scores([*listed, *others], player)[name] == whole[name], (player, name)
        counted = [one for one in listed if name in self.scores([one], player)]
        return counted, f"{whole[name].mean:z.{int(name == 'overall')}f}"

    def solved(self, player, game):
        own = [a for a in attempts_in(self.summaries.values()) if a.player == player and game in (None, a.game)]
        return [a.match_id for a in own], f"{sum(a.solved for a in own) / len(own):.0%} of {len(own)}"
