"""What the reader tells people: why a file was refused, and what to check before sealing it."""

from core.bilingual import Bilingual
from ingestion.reading.types import ReadingWarning, UnreadableFileError

_REFUSALS = {
    "empty": Bilingual("文件为空。", "The file is empty."),
    "no_text": Bilingual(
        "文件中没有可读的文字：内容为空白，或只有图片。Word 中的扫描图片请另存为 PDF 后上传。",
        "The file has no text to read: it is blank or holds only pictures. Save scans in Word files as PDF.",
    ),
    "encrypted": Bilingual(
        "文件已加密，需要密码才能打开。请去除密码后重新上传。",
        "The file is encrypted and needs a password. Remove the password and upload it again.",
    ),
    "damaged": Bilingual(
        "{format} 文件已损坏或不完整（被截断）。请重新下载或导出。",
        "The {format} file is damaged or truncated. Download or export it again.",
    ),
    "misnamed": Bilingual(
        "扩展名与内容不符：文件名为 {suffix}，但内容不是该格式。请检查原文件。",
        "The file is misnamed: its extension is {suffix}, but its content is not that format. Check the original.",
    ),
    "unsupported": Bilingual(
        "不支持此文件格式（{format}）。请另存为 PDF、DOCX、XLSX、EML 或 TXT。",
        "This file format ({format}) is not supported. Save it as PDF, DOCX, XLSX, EML or TXT.",
    ),
    "archive": Bilingual("这是压缩包，请先解压再逐个读取。", "This is a ZIP archive. Unpack it and read each file."),
    "encoding": Bilingual(
        "文件不是文本、编码无法确定，或在字符中间被截断。请另存为 UTF-8。",
        "The file is not text, is in an unknown encoding, or is truncated inside a character. Save it as UTF-8.",
    ),
    "bomb": Bilingual(
        "文件解压后过大，疑似解压炸弹，超出上限。", "The file unpacks to a size over the limit: a decompression bomb."
    ),
    "too_large": Bilingual("文件过大，超过 {limit} MB 的上限。", "The file is too large: the limit is {limit} MB."),
    "too_long": Bilingual("文字过多，超过 {limit:,} 字的上限。", "The text is over the limit of {limit:,} characters."),
    "too_many_pages": Bilingual(
        "页数超过 {limit:,} 页的上限。请拆分文件。", "The file is over the limit of {limit:,} pages. Split it."
    ),
    "too_many_files": Bilingual(
        "压缩包内的文件数超过 {limit:,} 个的上限。", "The archive is over the limit of {limit:,} files."
    ),
    "too_many_columns": Bilingual(
        "表格的列数超过 {limit} 列的上限。请拆分表格。", "A table is over the limit of {limit} columns. Split it."
    ),
    "too_many_pixels": Bilingual(
        "图片过大，超过 {limit:,} 像素的上限。", "A picture is too large: the limit is {limit:,} pixels."
    ),
    "too_deep": Bilingual("文件嵌套层数超过上限。", "The file is nested deeper than the limit."),
    "too_slow": Bilingual(
        "读取超过时间上限。请拆分或重新导出文件。", "Reading ran over the time limit. Split the file."
    ),
    "out_of_memory": Bilingual(
        "读取超过内存上限。请拆分或重新导出文件。", "Reading ran over the memory limit. Split the file."
    ),
    "unopenable": Bilingual("无法打开文件：{reason}", "The file cannot be opened: {reason}"),
    "crashed": Bilingual(
        "读取程序无法处理此文件，文件可能已损坏。请重新导出。",
        "The reader failed on this file, which may be damaged. Export it again.",
    ),
}
_WARNINGS = {
    "misnamed": Bilingual(
        "扩展名与内容不符：文件名为 {suffix}，已按实际格式 {format} 读取。",
        "The file is misnamed: its extension is {suffix}, but it is a {format} file and was read as one.",
    ),
    "ocr": Bilingual("第 {page} 页由 OCR 识别。", "Page {page} was read by OCR."),
    "bad_text_layer": Bilingual(
        "第 {page} 页的文字层是乱码或隐藏的识别结果，已改用 OCR。",
        "The text layer of page {page} is garbled or hidden, so the page was read by OCR.",
    ),
    "blank_page": Bilingual("第 {page} 页为空白页，不可引用。", "Page {page} is blank and cannot be cited."),
    "seal": Bilingual(
        "第 {page} 页有印章，印章下的文字可能无法辨认。", "Page {page} has a seal. Text under it may be unreadable."
    ),
    "hidden_text": Bilingual("文件含有不可见的文字，未予读取。", "The file has invisible text, which was left out."),
    "pictures": Bilingual(
        "文件中的图片或嵌入对象未予读取。", "Pictures and embedded objects in the file were not read."
    ),
    "stylesheet": Bilingual(
        "网页的部分样式未能应用（外部样式表或样式生成的文字）。请对照浏览器中的显示，核对有无隐藏、删除或缺少的文字。",
        "Some of the page's styles could not be applied: a linked stylesheet, or words that a style adds. "
        "Compare it with the page in a browser for hidden, struck or missing words.",
    ),
    "repaired": Bilingual(
        "PDF 结构有误，已自动修复。请核对页数。", "The PDF's structure was faulty and was repaired. Check its pages."
    ),
    "doubtful": Bilingual(
        "有 {count} 处文字识别存疑，经管理员确认前不能作为依据。",
        "Doubtful readings: {count}. They prove nothing until an admin confirms them.",
    ),
    "revised": Bilingual(
        "有 {count} 处修订（已按接受修订读取）或删除线，经管理员确认前不能作为依据。",
        "Tracked changes, read as accepted, or struck-out words: {count}. They prove nothing until an admin "
        "confirms them.",
    ),
    "article_gap": Bilingual(
        "条号不连续：{before}之后是{after}。请核对是否有遗漏。",
        "Articles are out of sequence: {after} comes after {before}. Check that none is missing.",
    ),
}


def refusal(code: str, **values: object) -> UnreadableFileError:
    return UnreadableFileError(code, _REFUSALS[code].format(**values))


def unread_attachment(name: str, error: UnreadableFileError) -> ReadingWarning:
    zh, en = f"附件“{name}”未予读取：{error.message.zh}", f'The attachment "{name}" was not read. {error.message.en}'
    return ReadingWarning("attachment", Bilingual(zh, en))


def warning(code: str, page: int | None = None, **values: object) -> ReadingWarning:
    return ReadingWarning(code, _WARNINGS[code].format(page=page, **values), page)
