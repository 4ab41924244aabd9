"""Why a server gave no usable reply. Apps see these, so none repeats the server's words: they can hold its output."""

from core.bilingual import Bilingual

CAUSES = {
    "llm_not_set": Bilingual(
        "尚未配置大模型。请设置 HCP_LLM_URL 和 HCP_LLM_MODEL，或用 hcp up --llm MODEL 启动。",
        "No LLM is set. Set HCP_LLM_URL and HCP_LLM_MODEL, or start HCP with hcp up --llm MODEL.",
    ),
    "llm_unreachable": Bilingual(
        "无法连接大模型服务，已尝试 {tries} 次。请确认服务已启动、HCP_LLM_URL 正确，然后重试。",
        "The LLM server could not be reached in {tries} tries. Check that it is up and that HCP_LLM_URL is right, "
        "then retry.",
    ),
    "llm_timeout": Bilingual(
        "大模型服务 {tries} 次均未在 {seconds:g} 秒内答复。请稍后重试，或调大 HCP_LLM_TIMEOUT。",
        "The LLM server did not answer within {seconds:g} s in {tries} tries. Retry later, or raise HCP_LLM_TIMEOUT.",
    ),
    "llm_overloaded": Bilingual(
        "大模型服务过载（HTTP {status}），已尝试 {tries} 次。请稍后重试。",
        "The LLM server was overloaded (HTTP {status}) in {tries} tries. Retry later.",
    ),
    "llm_error": Bilingual(
        "大模型服务出错（HTTP {status}），已尝试 {tries} 次。请查看其日志，然后重试。",
        "The LLM server failed (HTTP {status}) in {tries} tries. See its log, then retry.",
    ),
    "llm_unauthorized": Bilingual(
        "大模型服务拒绝了密钥（HTTP {status}）。请检查 HCP_LLM_KEY，然后重试。",
        "The LLM server refused the key (HTTP {status}). Check HCP_LLM_KEY, then retry.",
    ),
    "llm_refused": Bilingual(
        "大模型服务拒绝了请求（HTTP {status}）。请检查 HCP_LLM_URL 和 HCP_LLM_MODEL，然后重试。",
        "The LLM server refused the request (HTTP {status}). Check HCP_LLM_URL and HCP_LLM_MODEL, then retry.",
    ),
    "llm_model_unknown": Bilingual(
        "无法确定该用哪个模型。请设置 HCP_LLM_MODEL。", "It is not clear which model to use. Set HCP_LLM_MODEL."
    ),
    "llm_overflow": Bilingual(
        "消息超出了模型的上下文长度。请缩短系统提示词或问题。",
        "The messages do not fit the model's context. Shorten the system prompt or the question.",
    ),
    "llm_silent": Bilingual("模型的回复是空的。", "The model's reply was empty."),
    "llm_nothing_shown": Bilingual(
        "没有可供模型阅读的原文：未检索到相关条款，或模型的上下文太短。",
        "There was no text to show the model: search found none, or the model's context is too short.",
    ),
    "llm_unusable": Bilingual("模型的输出被截断或格式有误。", "The model's output was cut off or malformed."),
}


class LlmError(Exception):
    def __init__(self, code: str, server_said: str = "", **values: object) -> None:
        self.code = code
        self.message = CAUSES[code].format(**values)
        self.server_said = server_said  # for reviewers only
        super().__init__(self.message.en)
