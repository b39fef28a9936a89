"""Short rating tables in several languages, which are the hardest for which to find the encoding."""

import random

WORDS = {
    "ja": (
        "試料 サンプル 製品 品名",
        "腕時計 椅子 やかん ポット 革 金属 ラバー 木目 赤 青 黒 丸型 角型 試作品 緑茶 ﾀｲﾌﾟ 北欧風 茶碗",
        "高級な 安っぽい 派手な 地味な 重い 軽い かわいい モダンな 上品な 暖かい 田中 佐藤 鈴木 高橋 甘味 渋味",
    ),
    "ko": (
        "시료 샘플 제품 이름",
        "시계 의자 주전자 냄비 가죽 금속 고무 나무 빨강 파랑 검정 원형 사각형 시제품 녹차",
        "고급스러운 저렴한 화려한 수수한 무거운 가벼운 귀여운 현대적인 따뜻한 김민수 이서연 박지훈 단맛",
    ),
    "western": (
        "Échantillon Probe Muestra Produit",
        "Théière Crème Café Stuhl Kännchen Würfel Piñata Limón Chêne Hêtre Maçã Smørrebrød Oak Birch",
        "Größe Süße Qualität élégant léger coûteux cómodo pequeño Müller François José warm modern Preis(€)",
    ),
}


def short_tables(language, seed=0, count=60):
    """Tables as text, each of 3 to 8 samples and 2 to 5 columns of ratings."""
    draw = random.Random(seed)
    corners, samples, headers = map(str.split, WORDS[language])
    for _ in range(count):
        header = [draw.choice(corners), *draw.sample(headers, draw.randint(2, 5))]
        names = draw.sample(samples, draw.randint(3, 8))
        rows = [[name, *(str(draw.randint(1, 5)) for _ in header[1:])] for name in names]
        yield "".join(",".join(row) + "\r\n" for row in [header, *rows])
