"""What people call their columns: in general, in a classroom, and among paired comparisons."""

import re
import unicodedata
from collections import Counter

_STATISTIC_ALIASES = {
    "mean": """mean, means, average, avg, ave, mean score, mean rating, average score, average rating, overall mean,
        overall average, row mean, 平均, 平均値, 平均点, 全体平均, 평균, 평균값, 전체 평균""",
    "median": "median, 中央値, 중앙값",
    "mode": "mode, 最頻値, 최빈값",
    "max": "maximum, 最大, 最大値, 최댓값",
    "min": "minimum, 最小, 最小値, 최솟값",
    "range": "range",
    "sd": "stdev, std, std dev, standard deviation, 標準偏差, 표준편차",
    "variance": "variance, 分散, 분산",
    "sum": "grand total, 計, 合計, 総計, 합계, 총점",
}
_ALIASES = {
    "sample": """sample, samples, product, stimulus, item, object, specimen,
        サンプル, 試料, 製品, 商品, 刺激, 対象, 評価対象, 샘플, 시료, 제품, 표본, 자극""",
    "rater": """rater, raters, judge, respondent, participant, subject, assessor, panelist, panellist, evaluator,
        consumer, person, taster, reviewer, observer, student, pupil,
        評価者, 被験者, 回答者, 参加者, パネリスト, 学生, 生徒, 学籍,
        평가자, 응답자, 피험자, 참가자, 학생, 학번""",
    "adjective": """adjective, adjectives, adjective pair, attribute, descriptor, kansei word, kansei, word pair,
        trait, criterion, scale, question, 形容詞, 形容詞対, 感性語, 感性ワード, 評価項目, 評価語, 尺度,
        형용사, 감성어, 감성어휘, 평가항목, 척도""",
    "rating": """rating, ratings, score, value, response, answer,
        評価, 評価値, 評点, 評定, 評定値, 得点, 点数, 回答, 평점, 점수, 평가, 평가값, 응답""",
    "label": "id, no, nr, number, #, name, label, code, index, 番号, 名前, 名称, 氏名, 번호, 이름",
    "timestamp": """timestamp, start time, completion time, last modified time, start date, end date, recorded date,
        submit date, date submitted, date started, date last action, date stamp,
        タイムスタンプ, 開始時刻, 完了時刻, 最終変更時刻, 타임스탬프, 시작 시간, 완료 시간""",
    "export": """email, email address, username, first name, last name, recipient first name, recipient last name,
        recipient email, response id, response type, collector id, custom data 1, ip address, ip addr, progress,
        finished, status, external reference, location latitude, location longitude, distribution channel,
        user language, last page, start language, seed, token, ref url, interview time,
        メール, メールアドレス, 이메일, 이메일 주소""",
    "background": """age, gender, sex, group, grade, year, date, time, duration, trial, session, replicate, order,
        年齢, 性別, 学年, グループ, 나이, 연령, 성별, 학년""",
    "remark": "comment, comments, note, notes, remark, remarks, memo, description, 備考, コメント, メモ, 비고, 메모",
    "summary": ", ".join([*_STATISTIC_ALIASES.values(), "rank, class, decision class, 順位, 決定クラス, 순위"]),
    "design": "design, designs, attributes, features, 属性, デザイン, 属性表, 形態要素, 속성, 디자인",
}
# The same words mean other things in a test: an item is no sample, and a score no rating.
_CLASSROOM_ALIASES = {
    "student": """student, students, learner, pupil, user, anon student, examinee, candidate, participant, respondent,
        person, sid, uid, email, email address, id number, sis user, sis login,
        学生, 生徒, 児童, 学習者, 受験者, 学籍, メール, メールアドレス, ユーザー,
        학생, 학습자, 응시자, 학번, 이메일, 이메일 주소, 사용자 이름""",
    "kc": """kc, kcs, knowledge component, knowledge components, component, components, skill, skills, topic, topics,
        concept, concepts, attribute, objective, learning objective,
        知識要素, 知識, スキル, 単元, 概念, トピック, 지식요소, 지식, 개념, 단원, 스킬, 주제""",
    "correct": """correct, is correct, correct first attempt, correctness, right, score, points, mark, marks, result,
        outcome, 正誤, 正解, 正答, 得点, 点数, 정답, 정답여부, 정오, 점수, 득점""",
    "item": "item, items, question, questions, problem, task, exercise, 問題, 設問, 項目, 문항, 문제",
    "attempt": "attempt, try, trial, 試行, 回数, 受験回, 시도, 회차, 차수",
    "max": """max, maximum, max score, maximum score, max points, maximum points, max marks, points possible,
        possible points, out of, full marks, 満点, 配点, 만점, 배점""",
    "before": """before, prerequisite, prerequisites, prereq, prereqs, prerequisite topic, prerequisite skill, from,
        source, parent, parents, first, requires, needs, depends on, builds on, comes after, earlier, predecessor,
        前提, 前提単元, 前提知識, 前提条件, 前, 先, 선수, 선수 개념, 선수 학습, 선수 지식, 선행, 선행 개념, 이전""",
    "after": """after, dependent, dependents, to, target, child, children, then, next, leads to, comes before,
        prerequisite for, prerequisite of, later, successor,
        後続, 後続単元, 後, 후수, 후행, 후속, 후속 개념, 이후""",
    "name": """name, full name, first name, last name, surname, given name, family name, student name, pupil name,
        learner name, 氏名, 名前, 姓, 名, 学生名, 生徒名, 児童名, 이름, 성명, 성, 학생명, 학생 이름""",
    "moment": """timestamp, start time, started on, started, submitted at, datetime, date,
        タイムスタンプ, 開始時刻, 開始日時, 日時, 日付, 타임스탬프, 시작 시간, 일시, 날짜""",
    "class": "class, school, teacher, 学年, 組, クラス, 학년, 반",
    "background": """id, no, #, index, roll, seat, age, gender, sex, section, group, year, grade, final grade, rank,
        total, duration, time taken, completion time, completed, state, status,
        番号, 出席番号, 年齢, 性別, 合計, 合計点, 総合点, 評点, 順位, 번호, 나이, 성별, 합계, 총점, 성적, 순위, 석차""",
    # Each of these is also a topic of school mathematics.
    "summary": "mean, average, avg, median, sum, percent, percentage, %, time, number, 平均, 平均点, 평균",
}
_COMPARISON_ALIASES = {
    "item_a": "item_a, 項目A, 항목A",
    "item_b": "item_b, 項目B, 항목B",
    "winner": "winner, winners, 勝者, 승자",
    "loser": "loser, losers, 敗者, 패자",
    "wins_a": "wins_a, a_wins",
    "wins_b": "wins_b, b_wins",
    "ties": "ties, tie, draws, draw, tied, 引き分け, 引分, 무승부",
    "home_a": "home_a, a_home, a_at_home",
    "neutral": "neutral, neutral ground, neutral site, neutral venue",
    "weight": "weight, weights, wt, case weight, sample weight, sampling weight, 重み, ウェイト, 가중치",
}
# These have their role only if no plainer header has it.
_LOOSE_COMPARISON_ALIASES = {
    "winner": "choice, chosen, preferred, preference, selected, better, result, outcome, 選択, 선택",
    "loser": "rejected, worse, beaten",
    "item_a": "white",
    "item_b": "black",
    "home_a": "home, at home, home advantage",
    "rater": "annotator, voter, worker, user",
    "count": "count, counts, frequency, freq, times, wins, votes, n, 回数, 횟수",
}
_DECISION_ALIASES = {
    "decision": "decision, decision class, 決定, 決定クラス, 결정, 결정 클래스",
    # An attribute may have any of these names too.
    "likely": """class, d, y, target, outcome, result, verdict, image, impression, rating,
        クラス, 結果, 評価, 印象, イメージ, 결과, 평가, 인상, 이미지""",
}
# Brackets hold a remark, as in "Mean (n=20)", unless they hold only a number or a letter.
_ASIDE = re.compile(r"\((?!(\d+|\w)\)).*\)|[\s_.:()\-]")
_NAMES_SEEN = 1000
_NUMBERED = re.compile(r"(\D*)\d+")
_ID_WORD = re.compile(r"(id|no|number|name|code|#|番号|名|번호|명)$")
_ID = re.compile(r"(?i:(^|[\s_.\-])(id|uuid))$|[a-z](ID|Id)$|[^\x00-\x7f]ID$")
_NUMBERING = re.compile(
    r"(?i)(^|[\s_.\-])(no|nr|num|number|#|code|row|rownames|obs|case|key)\.?$|(番号|번호|순번|연번)$"
)
_NAME = re.compile(r"(?i)name$|(名|名前|명|이름)$")
_OUT_OF = re.compile(r"(?<=\w)\s*(/\s*[\d.,]+|%)$")
# The last is Moodle's Grade/10.00.
_TEST_TOTAL = re.compile(r"(?i)^total (score|points|marks)|\btotal$|^[^/]*[^\s\d]/\d+[.,]\d+$")


def fold(header: str) -> str:
    """A header less its case, width, spaces and anything in brackets."""
    return _ASIDE.sub("", unicodedata.normalize("NFKC", header).casefold())


def _vocabulary(aliases: dict[str, str]) -> dict[str, str]:
    """Each folded alias with its role."""
    return {fold(alias): role for role, names in aliases.items() for alias in names.split(",")}


_ROLES, CLASSROOM, DECISIONS = map(_vocabulary, (_ALIASES, _CLASSROOM_ALIASES, _DECISION_ALIASES))
STATISTICS = _vocabulary(_STATISTIC_ALIASES)
COMPARISONS, LOOSE_COMPARISONS = map(_vocabulary, (_COMPARISON_ALIASES, _LOOSE_COMPARISON_ALIASES))


def role_of(header: str, roles: dict[str, str] = _ROLES) -> str | None:
    """What a header says that its column is: 'Judge ID' gives 'rater'."""
    folded = fold(header)
    return roles.get(folded) or roles.get(_ID_WORD.sub("", folded))


def classroom_role(header: str) -> str | None:
    """As `role_of`, in a log, a gradebook, a Q-matrix or a curriculum."""
    role = "background" if _TEST_TOTAL.search(header) else role_of(_OUT_OF.sub("", header), CLASSROOM)
    return role or ("background" if role_of(header) in ("export", "timestamp", "remark") else None)


def label_kind(header: str) -> str | None:
    """What sort of label a header promises: 'id' for 'Flat ID', 'number' for 'No.', or 'name' for 'Street name'."""
    header = unicodedata.normalize("NFKC", header)
    if _ID.search(header):
        return "id"
    if not header or role_of(header) in ("label", "sample", "rater") or _NUMBERING.search(header):
        return "number"
    return "name" if _NAME.search(header) else None


def stem(name: str) -> str | None:
    """What a numbered name is one of: 'Judge 12' gives 'judge', '12' gives '', and 'Kim' None."""
    numbered = _NUMBERED.fullmatch(fold(name))
    return numbered[1] if numbered else None


def family(names: list[str]) -> str | None:
    """The stem that most of these names share, such as 'judge' for judge1 to judge9."""
    names = names[:: len(names) // _NAMES_SEEN + 1]
    stems = Counter(found for found in map(stem, names) if found is not None)
    return next((found for found, size in stems.most_common(1) if size > 1 and size * 2 >= len(names)), None)
