"""Names in Praat's notation, as Praat draws them: `t\\sw` is tə, and `M\\s{AX}` is MAX."""

import re
from unicodedata import normalize

# Each word is the two characters that follow the backslash, then what they stand for.
_LETTERS = """
    !d¡ "l“ "p″ "r” '1ˈ '2ˌ 'a' 'p′ +-± --– ->→ -m− ..⋯ .3∴ .c· .fˑ /d∕ 9-ʢ 9eʕ :-÷ :fː <-← <<«
    <=⇐ <>↔ <_≤ =/≠ =3≡ =>⇒ =~≅ >>» >_≥ ?-ʡ ?d¿ ?gʔ A"Ä A'Á A;Ą A^Â A`À AeÆ AlΑ AoÅ At∀ A~Ã BeΒ
    C'Ć C,Ç C<Č CiΧ D-Đ D<Ď DeΔ E"Ë E'É E;Ę E<Ě E^Ê E`È EpΕ Er∃ EtΗ FIﬁ FLﬂ FiΦ G<Ǧ G^ʛ GaΓ I"Ï
    I'Í I^Î I`Ì IoΙ KaΚ L/Ł LaΛ Lp£ MuΜ N'Ń N<Ň NuΝ N~Ñ O"Ö O'Ó O.ʘ O/Ø O:Ő O^Ô O`Ò Oeɶ OmΩ OnΟ
    O|∅ O~Õ PiΠ PsΨ R<Ř RoΡ S'Ś S<Š SS§ SiΣ T<Ť TM™ TaΤ TeΘ ThÞ Tt⊥ U"Ü U'Ú U:Ű U^Û U`Ù UoŮ UpΥ
    Vr√ XiΞ Y"Ÿ Y'Ý Y=¥ Z!Ż Z'Ź Z<Ž ZeΖ [f[ ]f] ^#⇑ ^9ˁ ^?ˀ ^Gᶭ ^Hʱ ^Mᵚ ^Nᵑ ^Yᶣ ^fᶠ ^gˠ ^hʰ ^jʲ
    ^lˡ ^mᵐ ^nⁿ ^sˢ ^wʷ ^xˣ ^yʸ ^|↑ _#⇓ _u‿ _|↓ a"ä a'á a;ą a^â a_ª a`à abɒ aeæ alα an∧ aoå apʼ
    asɑ atɐ ayɒ a~ã b^ɓ bcʙ beβ bfβ bu• c'ć c,ç c/¢ c<č c=⊂ ccɕ cfχ ciχ cl♣ co© ctɔ cu¤ d-đ d.ɖ
    d<ď d^ɗ dd∂ deδ dg° dhð di♦ e"ë e'é e-ɘ e;ę e<ě e=∈ e^ê e`è efɛ epε eq⇔ erɜ etη eu€ f.ɽ f2ϕ
    f5❀ fdƒ ffɸ fhɾ fiφ g<ǧ g^ɠ gaγ gcɢ gfɣ gsɡ h-ħ h^ɦ hcʜ he♥ hjɧ hr˞ hsʊ htɥ i"ï i'í i-ɨ i^î
    i`ì icɪ idɿ in∫ ioι irʅ j-ɟ j^ʄ jcʝ kaκ kbɞ l-ɬ l.ɭ l/ł laλ lcʟ lzɮ l~ɫ mjɱ mlɰ mtɯ muμ n'ń
    n.ɳ n<ň ncɴ ngŋ ni∩ njɲ no¬ nuν n~ñ o"ö o'ó o+⊕ o-ɵ o/ø o2ϖ o:ő o^ô o_º o`ò oc∝ oeœ omω onο
    oo∞ or∨ ox⊗ o~õ pf☞ piπ psψ r.ɻ r<ř rcʀ re® rhɤ riʁ rlɺ roρ rtɹ s'ś s.ʂ s2ς s<š shʃ siσ sp♠
    srɚ ssß su∑ swə t.ʈ t2ϑ t<ť tSʧ taτ teθ tfθ thþ tm™ tsʦ u"ü u'ú u-ʉ u:ű u^û u`ù un_ uoů upυ
    uu∪ vsʋ vtʌ wtʍ xiξ xx× y"ÿ y'ý ycʏ ytʎ z!ż z'ź z.ʐ z<ž zcʑ zeζ zhʒ |-ǂ |1ǀ |2ǁ |f| ||¶ ~~≈
    bs\\
"""
_DIACRITICS = """
    '^\u0301 +v\u031f -^\u0304 -v\u0320 0^\u030a 0v\u0325 3v\u0339 :^\u0308 :v\u0324 Dv\u033b
    N^\u0306 Nv\u032a T(\u0318 T)\u0319 T^\u031d Tv\u031e Uv\u033a ^^\u0302 `^\u0300 cn\u031a
    cv\u031c li\u0361 nv\u032f v^\u030c |v\u0329 ~<\u0334 ~^\u0303 ~v\u0330
"""
_SYMBOLS = {word[:2]: word[2] for word in (_LETTERS + _DIACRITICS).split()}
_SMALL = re.compile(r"\\s\{([^}]*)\}")
_TRIGRAPH = re.compile(r"\\(..)")


def readable(text: str) -> str:
    """With trigraphs as Unicode, small type as ordinary type, and line breaks as spaces."""
    return drawn(text.replace("\n", " "))


def drawn(text: str) -> str:
    """The same, for text whose line breaks are meant."""
    return normalize("NFC", _TRIGRAPH.sub(_symbol, _SMALL.sub(r"\1", text)))


def _symbol(trigraph: re.Match[str]) -> str:
    if trigraph[1].endswith(" "):  # how Praat writes a character that would otherwise set a style
        return trigraph[1][0]
    return _SYMBOLS.get(trigraph[1], trigraph[0])
