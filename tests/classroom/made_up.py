"""Made-up downloads, sheets and papers."""

import io
import warnings
import zipfile
from pathlib import Path

from rocteach.classroom.download import Kind
from rocteach.classroom.layouts import find_senders
from rocteach.classroom.papers import Paper

MOODLE = (
    '\ufeffIdentifier,"Full name","ID number","Email address",Status,Grade,"Maximum Grade",'
    '"Last modified (grade)","Feedback comments"\n'
    '"Participant 101","Ana Silva",0071,ana@example.org,"Submitted for grading",,10.00,-,\n'
    '"Participant 102","João Lima",0072,joao@example.org,"Submitted for grading - 2 days late",,'
    '10.00,-,"Two lines,\nand ""quotes"""\n'
    '"Participant 103","Ana Silva",0073,ana2@example.org,"No submission",,10.00,-,\n'
)
MOODLE_PT = (
    '\ufeffIdentificador,"Nome completo","Número de identificação",Status,Nota,"Nota máxima",'
    '"Última modificação (nota)"\r\n'
    'Participante101,"Ana Silva",0071,"Enviado para avaliação",,"10,00",-\r\n'
    'Participante102,"João Lima",0072,"Enviado para avaliação - 2 dias atrasado",,"10,00",-\r\n'
    'Participante103,"Ana Silva",0073,"Nenhum envio",,"10,00",-\r\n'
)
CANVAS = (
    "Student,ID,SIS User ID,SIS Login ID,Section,Stage 1: ROC (501),Stage 10 (502),Lab (503),"
    "Current Score\n"
    ",,,,,Manual Posting,,,\n"
    "    Points Possible,,,,,10.00,5.00,50.00,(read only)\n"
    '"Silva, Ana",101,0071,asilva,A,,4.00,,80\n'
    '"Lima, João",102,0072,jlima,A,,3.00,,60\n'
    '"Silva, Ana",103,0073,asilva2,A,,,,\n'
    f'"Student, Test",999,,{"ab12" * 10},A,,,,\n'
)


def moodle(name: str, participant: int, file: str = "x.ipynb") -> str:
    return f"{name}_{participant}_assignsubmission_file/{file}"


def zipped(*entries: tuple[str | zipfile.ZipInfo, bytes]) -> bytes:
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED) as archive, warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Duplicate name")
        for name, data in entries:
            archive.writestr(name, data)
    return stream.getvalue()


def unpacked(folder: Path, files: dict[str, bytes]) -> Path:
    for name, data in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(data)
    return folder


def paper(path: str, *ids: str, work: str | None = "solved") -> Paper:
    """`work` is the fingerprint: empty for a blank, None for a file that cannot be read."""
    parts = tuple(path.split("/"))
    if work is None:
        return Paper(parts, Kind.NOTEBOOK, "it is cut off")
    content = f"{work} {ids}"
    return Paper(parts, Kind.NOTEBOOK, "", content, ids, "lab", bool(work), content.lower())


def sent(*papers: Paper) -> list[Paper]:
    find_senders(papers, ["stage1", "lab"], lambda name: False)
    return list(papers)
