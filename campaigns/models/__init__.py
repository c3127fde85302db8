from campaigns.models.blob import BlobPart
from campaigns.models.campaign import Campaign, Grade, Phase
from campaigns.models.connection import Connection
from campaigns.models.document import Document, DocumentBatch, DocumentContent, Picture
from campaigns.models.id_mapping import IdMapping
from campaigns.models.job import Job
from campaigns.models.log import LogEntry
from campaigns.models.people import Application, Invitation, Membership, Role, Team, Token, User
from campaigns.models.topic import Topic

__all__ = [
    "Application",
    "BlobPart",
    "Campaign",
    "Connection",
    "Document",
    "DocumentBatch",
    "DocumentContent",
    "Grade",
    "IdMapping",
    "Invitation",
    "Job",
    "LogEntry",
    "Membership",
    "Phase",
    "Picture",
    "Role",
    "Team",
    "Token",
    "Topic",
    "User",
]
